package io.flinkdelta.flink.table.pushdown;

import io.flinkdelta.common.expr.CompiledCondition;
import io.flinkdelta.flink.internals.ExpressionCodeGenerator;
import io.flinkdelta.flink.table.options.SessionSettings;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.expressions.ApiExpressionUtils;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.SpecializedFunction.ExpressionEvaluator;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compiles a condition with Flink's own code generator, so that this connector reimplements none of Flink's functions.
 * The planner's thread owns it.
 */
@Internal
public final class ConditionCompiler {
    private static final Logger LOG = LoggerFactory.getLogger(ConditionCompiler.class);

    private final SessionSettings session;
    private final ClassLoader classLoader;
    private final ExpressionCodeGenerator generator;

    public ConditionCompiler(SessionSettings session, ClassLoader classLoader) {
        this.session = session;
        this.classLoader = classLoader;
        generator = new ExpressionCodeGenerator(session.config(), classLoader);
    }

    public SessionSettings session() {
        return session;
    }

    /** Returns the query's class loader. */
    public ClassLoader classLoader() {
        return classLoader;
    }

    /**
     * False if the condition depends on the current time or on randomness, or if the code in Flink's own operator could
     * give another result.
     */
    static boolean dependsOnRowAlone(ResolvedExpression condition) {
        return ExpressionTrees.descendants(condition).stream()
                .allMatch(node -> !(node instanceof CallExpression call)
                        || (call.getFunctionDefinition().isDeterministic()
                                && !call.getResolvedChildren().isEmpty()
                                && !CurrentTimeFolder.isTimeFunction(call)
                                && !equatesFloatWithZero(call)));
    }

    /** Returns null if Flink generates no code for it. */
    @Nullable CompiledCondition compile(ResolvedExpression condition, FilterInputs inputs) {
        List<Integer> used = inputs.findAll(condition);
        DataTypes.Field[] arguments = used.stream()
                .map(input -> DataTypes.FIELD(name(input), DataTypeUtils.toInternalDataType(inputs.type(input))))
                .toArray(DataTypes.Field[]::new);
        try {
            return new CompiledCondition(
                    generator.factory().createEvaluator(onArguments(condition, inputs), DataTypes.BOOLEAN(), arguments),
                    used,
                    used.stream().map(inputs::type).toList(),
                    condition.asSummaryString());
        } catch (RuntimeException e) {
            LOG.info("The filter {} is left to Flink", condition, e);
            return null;
        }
    }

    /**
     * Compiles a condition that readers will apply. The code is opened once here, while the filter can still be left to
     * Flink if that fails.
     */
    @Nullable CompiledCondition compileForRows(ResolvedExpression condition, FilterInputs inputs) {
        CompiledCondition compiled = compile(condition, inputs);
        try {
            if (compiled != null) {
                compiled.check(classLoader);
            }
            return compiled;
        } catch (RuntimeException e) {
            LOG.info("The filter {} is left to Flink", condition, e);
            return null;
        }
    }

    /**
     * The value of an expression without columns. Returns null if Flink generates no code for it, or the code throws.
     */
    @Nullable ValueLiteralExpression evaluate(ResolvedExpression constant) {
        DataType type = DataTypes.of(ExpressionTrees.typeOf(constant));
        try {
            ExpressionEvaluator code = generator.factory().createEvaluator(constant, type.nullable());
            Object value =
                    code.open(new FunctionContext(null, classLoader, null)).invoke();
            code.close();
            return new ValueLiteralExpression(value, value == null ? type.nullable() : type.notNull());
        } catch (VirtualMachineError e) {
            throw e;
        } catch (Throwable e) {
            LOG.info("The value of {} is left to Flink", constant, e);
            return null;
        }
    }

    private static ResolvedExpression onArguments(ResolvedExpression expression, FilterInputs inputs) {
        if (ExpressionTrees.isColumn(expression)) {
            int input = inputs.find(expression);
            return ApiExpressionUtils.localRef(name(input), DataTypes.of(inputs.type(input)));
        } else if (expression instanceof CallExpression call) {
            List<ResolvedExpression> arguments = new ArrayList<>();
            for (ResolvedExpression argument :
                    ExpressionTrees.isAndOr(call) ? ExpressionTrees.operands(call) : call.getResolvedChildren()) {
                arguments.add(onArguments(argument, inputs));
            }
            return call.replaceArgs(arguments, call.getOutputDataType());
        }
        return expression;
    }

    /**
     * Flink passes an IN list to a source as equalities. An equality treats -0.0 as 0.0, but Flink's own IN does not.
     */
    static boolean equatesFloatWithZero(CallExpression call) {
        List<ResolvedExpression> sides = call.getResolvedChildren();
        return ExpressionTrees.isEquality(call)
                && sides.stream()
                        .anyMatch(side -> ExpressionTrees.typeOf(side).is(LogicalTypeFamily.APPROXIMATE_NUMERIC))
                && sides.stream()
                        .anyMatch(side -> side instanceof ValueLiteralExpression literal
                                && literal.getValueAs(Number.class)
                                        .filter(number -> number.doubleValue() == 0)
                                        .isPresent());
    }

    private static String name(int input) {
        return "input" + input;
    }
}
