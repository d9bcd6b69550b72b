package dev.millrace.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.log.Filter;
import dev.millrace.log.Position;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Served.Shared.class)
class ConsumerRoutesTest {
    private final Served served;
    private final Client http;

    ConsumerRoutesTest(Served served) {
        this.served = served;
        this.http = served.client();
    }

    @Test
    void aResetTakesAPositionOrEitherEndAndRefusesAllElse() {
        String first = http.append("reset-me", "T", "1");
        http.append("reset-me", "T", "2");
        served.millrace()
                .consume("resettable", Filter.stream("reset-me"), event -> {})
                .close();
        String reset = "/consumers/resettable/reset";

        assertThat(post(reset + "?to=" + first).ok().text("/position")).isEqualTo(first);
        assertThat(post(reset + "?to=start").ok().text("/position")).isEqualTo(Position.START.toString());
        assertThat(post(reset + "?to=head").ok().json("/lag").asLong()).isZero();

        post(reset).fails(400, "invalid_input").contains("start, head or a position");
        post(reset + "?to=yesterday").fails(400, "invalid_input").contains("to:");
        post(reset + "?to=7000000000000000").fails(400, "unknown_position");
        post("/consumers/resettable/skip").fails(400, "invalid_input").contains("stream");
        post("/consumers/resettable/skip?stream=reset-me").fails(409, "wrong_state");
        http.delete("/consumers/resettable").ok();
        post(reset + "?to=start").fails(404, "not_found");
        http.get("/consumers/no%20name").fails(404, "not_found");
    }

    @Test
    void aLiveStreamSaysWhenItHasCaughtUpEvenIfTheBacklogEndsInOtherEvents() {
        String backlog = http.append("notice-me", "T", "1");
        http.append("notice-other", "T", "2");
        try (var live = new Subscriber(http, "stream=notice-me&caughtUp=true")) {
            assertThat(live.next().id()).isEqualTo(backlog);
            assertThat(live.wire
                            .lines()
                            .filter(line -> !line.isEmpty() && !line.startsWith(":"))
                            .limit(2))
                    .containsExactly("event: caught-up", "data: {}");

            String next = http.append("notice-me", "T", "3");
            assertThat(live.next().id()).isEqualTo(next);
        }
    }

    private Response post(String target) {
        return http.send("POST", target, null);
    }
}
