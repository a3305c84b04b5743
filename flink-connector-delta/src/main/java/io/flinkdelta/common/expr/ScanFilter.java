package io.flinkdelta.common.expr;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * What a row must satisfy.
 *
 * @param inputs how many columns it names. They are the last outputs of the binding, and are not emitted.
 * @param condition all of it, for skipping. It may have parts that Flink applies to rows itself.
 * @param rowInputs how many of the inputs, from the first, the next two need
 * @param predicate the part that readers apply to rows. None of it is opaque.
 * @param residual the part that they then apply as Flink's code
 */
@Internal
public record ScanFilter(
        int inputs,
        Predicate condition,
        int rowInputs,
        Predicate predicate,
        @Nullable CompiledCondition residual) implements Serializable {
    public static final ScanFilter NONE = new ScanFilter(0, Predicate.TRUE, 0, Predicate.TRUE, null);

    public boolean appliesToRows() {
        return residual != null || !predicate.equals(Predicate.TRUE);
    }
}
