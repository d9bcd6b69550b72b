package dev.millrace.internal.consumer;

import dev.millrace.internal.catalog.RecordFormat;
import dev.millrace.internal.follower.Pace;
import dev.millrace.json.Json;
import org.jspecify.annotations.Nullable;

/** How a consumer's pause and throttle are stored. */
final class PaceFormat implements RecordFormat<Pace> {
    private record StoredPace(boolean paused, @Nullable Double perSecond) {}

    @Override
    public Object encode(Pace pace) {
        return new StoredPace(pace.paused(), pace.perSecond());
    }

    @Override
    public Pace decode(Json json) {
        StoredPace stored = json.as(StoredPace.class);
        return new Pace(stored.paused, stored.perSecond);
    }
}
