package dev.millrace.internal.task;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.concurrent.ByteBudget;
import dev.millrace.internal.concurrent.ReadScope;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class DeepStackTest {

    @Test
    void theWorkStopsOnceNobodyWaitsForItsCaller() {
        var began = new AtomicBoolean();
        ReadScope caller = ReadScope.open(ByteBudget.READS, began::get);
        try (caller) {
            assertThatThrownBy(() -> DeepStack.call("endless", () -> {
                        while (true) {
                            began.set(true);
                            ReadScope.current().check();
                        }
                    }))
                    .hasMessageContaining("its caller has gone");
        }
    }
}
