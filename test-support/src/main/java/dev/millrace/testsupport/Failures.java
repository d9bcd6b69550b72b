package dev.millrace.testsupport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
import dev.millrace.failure.Service;
import org.assertj.core.api.AbstractStringAssert;

/** Asserts on Millrace's failures. */
public final class Failures {
    private Failures() {}

    /** Asserts that a call fails with a code, and returns an assertion on the message. */
    public static AbstractStringAssert<?> assertFails(Code code, Runnable call) {
        return assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        MillraceException.class,
                        e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code))
                .message();
    }

    /** Asserts that a call fails because a service is down or full, and returns an assertion on the message. */
    public static AbstractStringAssert<?> assertOutage(Code code, Service service, Runnable call) {
        return assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(MillraceException.class, e -> {
                    assertThat(e.code()).as(e.getMessage()).isEqualTo(code);
                    assertThat(e.service()).contains(service);
                })
                .message();
    }
}
