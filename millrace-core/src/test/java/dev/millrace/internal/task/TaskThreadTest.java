package dev.millrace.internal.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class TaskThreadTest {
    @Test
    void aFailureThatCannotBeDescribedStillShowsAndIsTriedAgain() {
        var isFailing = new AtomicBoolean(true);
        try (Scheduler.Running task = Scheduler.threads().start("the work", () -> {
            if (isFailing.get()) {
                throw new OutOfMemoryError() {
                    @Override
                    public String getMessage() {
                        throw new OutOfMemoryError();
                    }
                };
            }
            return Duration.ofDays(1);
        })) {
            await().untilAsserted(
                            () -> assertThat(task.failure()).get().asString().contains("the work", "memory"));
            isFailing.set(false);
            await().until(() -> task.failure().isEmpty());
        }
    }

    @Test
    void aTaskThatRestsForLongHasNoThreadUntilItIsWokenOrDue() {
        var steps = new CopyOnWriteArrayList<Thread>();
        try (Scheduler.Running task = Scheduler.threads().start("the sleeper", () -> {
            steps.add(Thread.currentThread());
            return steps.size() == 1 ? Duration.ofMillis(3_100) : Duration.ofDays(1);
        })) {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> steps.size() == 2 && steps.stream().noneMatch(Thread::isAlive));

            task.wake();

            await().atMost(Duration.ofMinutes(1)).until(() -> steps.size() == 3);
            assertThat(steps.get(2)).isNotSameAs(steps.get(1));
        }
    }

    @Test
    void aTaskOutlivesAHeapThatIsReallyFull() throws Exception {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx16m",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        FullHeap.class.getName())
                .redirectErrorStream(true)
                .start();
        try {
            await().atMost(Duration.ofMinutes(1)).until(() -> !process.isAlive());
            assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                    .contains("works again");
            assertThat(process.exitValue()).isZero();
        } finally {
            process.destroyForcibly();
        }
    }

    /** Its task keeps the heap full for three steps, and then lets go. */
    static final class FullHeap {
        private static final AtomicInteger STEPS = new AtomicInteger();
        private static volatile Object[] hoard;

        public static void main(String[] arguments) {
            Scheduler.Running task = Scheduler.threads().start("the hoarder", () -> {
                if (STEPS.get() == 0) {
                    return Duration.ofMillis(1);
                }
                STEPS.incrementAndGet();
                while (STEPS.get() <= 4) {
                    hoard = new Object[] {hoard};
                }
                hoard = null;
                if (STEPS.get() == 5) {
                    throw new IllegalStateException("a failure that can be told");
                }
                return Duration.ofMillis(1);
            });
            do {
                LockSupport.parkNanos(1_000_000);
                STEPS.compareAndSet(0, 1);
            } while (STEPS.get() < 7);
            task.close();
        }
    }
}
