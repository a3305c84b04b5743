package io.flinkdelta.common.expr;

import org.apache.flink.annotation.Internal;

/** A filter's code threw, as a CAST of the wrong text does. The message is the filter. */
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
