package io.flinkdelta.common.expr;

import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The filter that a scan has accepted from the planner.
 *
 * @param inputs how many columns the filter reads. They are the last outputs of the binding, and are not emitted
 * @param condition the whole filter, for skipping. It may include parts that Flink applies to rows itself
 * @param rowInputs how many of the inputs, from the first, {@code predicate} and {@code residual} need
 * @param predicate the part that readers apply to rows. It has no {@link Predicate.Opaque} node
 * @param residual the part that readers then apply as Flink's generated code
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
