package io.flinkdelta.common.expr;

import org.apache.flink.annotation.Internal;

/** A filter's generated code threw, for example on a CAST of invalid text. The message is the filter's text. */
@Internal
public final class EvaluationException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int slot;

    EvaluationException(String summary, int slot, Throwable cause) {
        super(summary, cause);
        this.slot = slot;
    }

    public int slot() {
        return slot;
    }
}
