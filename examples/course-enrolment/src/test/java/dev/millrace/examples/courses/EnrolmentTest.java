package dev.millrace.examples.courses;

import static dev.millrace.examples.courses.Enrolment.COURSES;
import static dev.millrace.examples.courses.Enrolment.STUDENTS;
import static dev.millrace.examples.courses.Enrolment.enrol;
import static dev.millrace.examples.courses.Enrolment.open;
import static dev.millrace.examples.courses.Enrolment.register;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Millrace;
import dev.millrace.command.Command;
import dev.millrace.examples.courses.Enrolment.Course;
import dev.millrace.examples.courses.Enrolment.Opened;
import dev.millrace.examples.courses.Enrolment.Refusal;
import dev.millrace.examples.courses.Enrolment.Registered;
import dev.millrace.examples.courses.Enrolment.SeatTaken;
import dev.millrace.testkit.CommandScenario;
import dev.millrace.testkit.MillraceExtension;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EnrolmentTest {

    @RegisterExtension
    final MillraceExtension extension = MillraceExtension.of(Millrace.builder());

    @Test
    void theLastSeatIsGivenOnce() {
        CommandScenario.of()
                .given("course-pottery", new Opened(1))
                .given(STUDENTS, "ada", new Registered("ada", "ada@example.org"))
                .given(STUDENTS, "bo", new Registered("bo", "bo@example.org"))
                .when(enrol("pottery", "ada"))
                .then("course-pottery", new SeatTaken("ada"))
                .when(enrol("pottery", "ada"))
                .thenNothing()
                .when(enrol("pottery", "bo"))
                .thenThrows(Refusal.class, "full");
    }

    @Test
    void ofManyClaimsOfOneAddressOneWins(Millrace millrace) {
        assertThat(race(millrace, 32, n -> register("s" + n, n % 2 == 0 ? "ada@example.org" : "Ada@Example.org ")))
                .isOne();
    }

    @Test
    void racingStudentsDoNotOverfillACourse(Millrace millrace) {
        millrace.decide(open("pottery", 10));
        race(millrace, 32, n -> register("s" + n, n + "@example.org"));

        assertThat(race(millrace, 32, n -> enrol("pottery", "s" + n))).isEqualTo(10);
        assertThat(millrace.entity(COURSES).get("pottery")).contains(new Course(0));
    }

    @Test
    void aStudentWhoRacesForManyCoursesGetsThree(Millrace millrace) {
        millrace.decide(register("ada", "ada@example.org"));
        race(millrace, 16, n -> open("c" + n, 10));

        assertThat(race(millrace, 16, n -> enrol("c" + n, "ada"))).isEqualTo(3);
    }

    /** Returns how many were not refused. */
    private static long race(Millrace millrace, int racers, IntFunction<Consumer<Command>> decisions) {
        var start = new Phaser(racers);
        return IntStream.range(0, racers)
                .mapToObj(n -> CompletableFuture.supplyAsync(
                        () -> {
                            start.arriveAndAwaitAdvance();
                            try {
                                millrace.decide(decisions.apply(n));
                                return true;
                            } catch (Refusal refusal) {
                                return false;
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .stream()
                .filter(CompletableFuture::join)
                .count();
    }
}
