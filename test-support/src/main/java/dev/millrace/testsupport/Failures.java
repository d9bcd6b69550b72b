package dev.millrace.testsupport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.failure.Code;
import dev.millrace.failure.MillraceException;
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
}
