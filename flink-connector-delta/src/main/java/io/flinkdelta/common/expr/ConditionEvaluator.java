package io.flinkdelta.common.expr;

import io.flinkdelta.common.vector.RowView;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.SpecializedFunction.ExpressionEvaluator;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/** A compiled condition, ready to run. Owned by one thread at a time. */
final class ConditionEvaluator {
    private final String summary;
    private final RowData.FieldGetter[] getters;
    private final Object[] arguments;
    private final ExpressionEvaluator code;
    private final MethodHandle handle;

    ConditionEvaluator(CompiledCondition condition, ClassLoader classLoader) {
        summary = condition.summary();
        getters = new RowData.FieldGetter[condition.inputs().size()];
        Arrays.setAll(
                getters,
                i -> RowData.createFieldGetter(
                        condition.types().get(i), condition.inputs().get(i)));
        arguments = new Object[getters.length];
        try {
            // Flink's evaluator can be opened only once, so each use gets a copy.
            code = InstantiationUtil.clone(condition.code(), classLoader);
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException("The filter " + summary + " cannot be copied", e);
        }
        MethodHandle typed = code.open(new FunctionContext(null, classLoader, null));
        handle = typed.asType(typed.type().generic()).asSpreader(Object[].class, arguments.length);
    }

    /** Evaluates one row of the filter's inputs. Returns null for SQL's NULL. */
    @Nullable Boolean evaluate(RowView inputs, int slot) {
        inputs.moveTo(slot);
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = getters[i].getFieldOrNull(inputs);
        }
        try {
            return (Boolean) (Object) handle.invokeExact(arguments);
        } catch (VirtualMachineError e) {
            throw e;
        } catch (Throwable e) {
            throw new EvaluationException(summary, slot, e);
        }
    }

    void close() {
        code.close();
    }
}
