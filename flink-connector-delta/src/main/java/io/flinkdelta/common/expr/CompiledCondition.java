package io.flinkdelta.common.expr;

import java.io.Serializable;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.functions.SpecializedFunction.ExpressionEvaluator;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * A condition as code that Flink has generated.
 *
 * @param inputs the filter's inputs that the code takes as arguments, in Flink's internal data classes
 * @param types the types of those inputs
 * @param summary the condition as text, for errors
 */
@Internal
public record CompiledCondition(ExpressionEvaluator code, List<Integer> inputs, List<LogicalType> types, String summary)
        implements Serializable {
    public CompiledCondition {
        inputs = List.copyOf(inputs);
        types = List.copyOf(types);
    }

    /** Throws unless the code compiles and opens. */
    public void check(ClassLoader classLoader) {
        new ConditionEvaluator(this, classLoader).close();
    }
}
