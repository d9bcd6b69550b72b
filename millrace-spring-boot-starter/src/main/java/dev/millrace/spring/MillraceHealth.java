package dev.millrace.spring;

import dev.millrace.Millrace;
import dev.millrace.api.MillraceApi;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Tells Actuator whether the stores answer and the grid has been loaded, and if not, why. */
record MillraceHealth(Millrace millrace) implements HealthIndicator {
    /** Lets the caller name no class of the engine. */
    static HealthIndicator of(MillraceApi embedded) {
        return new MillraceHealth((Millrace) embedded);
    }

    @Override
    public Health health() {
        var health = millrace.health();
        if (!health.live()) {
            return Health.down().withDetail("reasons", health.reasons()).build();
        }
        return (health.ready() ? Health.up() : Health.outOfService().withDetail("reasons", health.reasons())).build();
    }
}
