package io.flinkdelta.filter;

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
 * @param rest the part that they then apply as Flink's code
 */
@Internal
public record Filter(
        int inputs,
        Predicate condition,
        int rowInputs,
        Predicate predicate,
        @Nullable CompiledCondition rest) implements Serializable {
    public static final Filter NONE = new Filter(0, Predicate.TRUE, 0, Predicate.TRUE, null);

    public boolean appliesToRows() {
        return rest != null || !predicate.equals(Predicate.TRUE);
    }
}
