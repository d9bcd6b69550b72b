package dev.millrace.spring;

import dev.millrace.Millrace;
import dev.millrace.internal.task.Scheduler;
import java.time.Duration;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.LivenessState;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.ApplicationListener;

/** Breaks the application's liveness once Millrace has stopped by itself, so that the platform restarts it. */
final class Liveness implements ApplicationListener<AvailabilityChangeEvent<LivenessState>>, AutoCloseable {
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final Scheduler.Running watch;

    /** What was last published by anyone. Spring Boot says "correct" when its start ends, which may come later. */
    private volatile boolean isBroken;

    Liveness(Millrace millrace, ApplicationEventPublisher events) {
        watch = Scheduler.threads().start("the liveness check", () -> {
            if (!isBroken && !millrace.health().live()) {
                AvailabilityChangeEvent.publish(events, millrace, LivenessState.BROKEN);
            }
            return INTERVAL;
        });
    }

    @Override
    public void onApplicationEvent(AvailabilityChangeEvent<LivenessState> event) {
        isBroken = event.getState() == LivenessState.BROKEN;
    }

    @Override
    public void close() {
        watch.close();
    }
}
