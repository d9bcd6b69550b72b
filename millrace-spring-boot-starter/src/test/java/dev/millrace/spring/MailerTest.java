package dev.millrace.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.Millrace;
import dev.millrace.consumer.ConsumerDefinition;
import dev.millrace.log.Expected;
import dev.millrace.log.Filter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The example of {@code docs/spring.md}. */
class MailerTest {
    record Placed(String customer) {}

    interface Mail {
        void confirm(Placed placed);
    }

    @Configuration(proxyBeanMethods = false)
    static class Shop {
        @Bean
        ConsumerDefinition mailer(Mail mail) {
            return ConsumerDefinition.of(
                    "mailer", Filter.types(Placed.class), event -> mail.confirm(event.data(Placed.class)));
        }
    }

    @Test
    void aConsumerBeanIsGivenTheEventsOfItsTypes(@TempDir Path data) {
        List<Placed> confirmed = new CopyOnWriteArrayList<>();
        Contexts.in(data)
                .withBean(Mail.class, () -> confirmed::add)
                .withUserConfiguration(Shop.class)
                .run(context -> {
                    context.getBean(Millrace.class)
                            .log()
                            .append("order-1", Expected.none(), new Contexts.Noted("other"), new Placed("ada"));
                    await().atMost(Contexts.PATIENCE)
                            .untilAsserted(() -> assertThat(confirmed).containsExactly(new Placed("ada")));
                });
    }
}
