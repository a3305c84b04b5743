package io.flinkdelta.table;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.filter.CompiledCondition;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Expressions;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.expressions.ApiExpressionUtils;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.functions.SpecializedFunction.ExpressionEvaluator;
import org.apache.flink.table.functions.SpecializedFunction.ExpressionEvaluatorFactory;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has Flink generate the code for a condition, so that none of its functions is written twice. Flink
 * offers that only to a function, so a private session plans a call of one. The planner's thread owns it.
 */
final class ConditionCompiler {
    private static final Logger LOG = LoggerFactory.getLogger(ConditionCompiler.class);

    private final Session session;
    private final ClassLoader classLoader;
    private @Nullable Generator generator;

    /** Flink's code generator, and the private session's settings, which it reads at each call. */
    private record Generator(ExpressionEvaluatorFactory factory, Configuration settings) {}

    ConditionCompiler(Session session, ClassLoader classLoader) {
        this.session = session;
        this.classLoader = classLoader;
    }

    Session session() {
        return session;
    }

    /** The query's. */
    ClassLoader classLoader() {
        return classLoader;
    }

    /** False if it needs the clock or chance, or if Flink's own code for it may differ. */
    static boolean dependsOnRowAlone(ResolvedExpression condition) {
        return Calls.nodes(condition).stream()
                .allMatch(node -> !(node instanceof CallExpression call)
                        || (call.getFunctionDefinition().isDeterministic()
                                && !call.getResolvedChildren().isEmpty()
                                && !QueryClock.isReadBy(call)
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
                    generator().createEvaluator(onArguments(condition, inputs), DataTypes.BOOLEAN(), arguments),
                    used,
                    used.stream().map(inputs::type).toList(),
                    condition.asSummaryString());
        } catch (RuntimeException e) {
            LOG.info("The filter {} is left to Flink", condition, e);
            return null;
        }
    }

    /** The same for readers. Code that does not open must show here, where Flink can still take the filter back. */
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

    /** The value of an expression without columns. Returns null if Flink generates no code for it, or the code throws. */
    @Nullable ValueLiteralExpression evaluate(ResolvedExpression constant) {
        DataType type = DataTypes.of(Calls.typeOf(constant));
        try {
            ExpressionEvaluator code = generator().createEvaluator(constant, type.nullable());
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
        if (Calls.isColumn(expression)) {
            int input = inputs.find(expression);
            return ApiExpressionUtils.localRef(name(input), DataTypes.of(inputs.type(input)));
        } else if (expression instanceof CallExpression call) {
            List<ResolvedExpression> arguments = new ArrayList<>();
            for (ResolvedExpression argument :
                    Calls.isJunction(call) ? Calls.parts(call) : call.getResolvedChildren()) {
                arguments.add(onArguments(argument, inputs));
            }
            return call.replaceArgs(arguments, call.getOutputDataType());
        }
        return expression;
    }

    /** An IN list reaches a source as equalities. For those -0.0 is 0.0, and for Flink's own IN it is not. */
    static boolean equatesFloatWithZero(CallExpression call) {
        List<ResolvedExpression> sides = call.getResolvedChildren();
        return Calls.isEquality(call)
                && sides.stream().anyMatch(side -> Calls.typeOf(side).is(LogicalTypeFamily.APPROXIMATE_NUMERIC))
                && sides.stream()
                        .anyMatch(side -> side instanceof ValueLiteralExpression literal
                                && literal.getValueAs(Number.class)
                                        .filter(number -> number.doubleValue() == 0)
                                        .isPresent());
    }

    private static String name(int input) {
        return "input" + input;
    }

    /** Any setting may change what an expression gives, and may itself change between two runs of one {@code Table}. */
    private ExpressionEvaluatorFactory generator() {
        if (generator == null) {
            generator = newGenerator();
        }
        Configuration settings = generator.settings();
        settings.keySet().forEach(settings::removeKey);
        settings.addAll(Configuration.fromMap(session.config().toMap()));
        return generator.factory();
    }

    /** The query's settings come only afterwards, so that the private session opens none of its catalog stores or listeners. */
    private Generator newGenerator() {
        EnvironmentSettings.Builder settings = EnvironmentSettings.newInstance().withClassLoader(classLoader);
        TableEnvironment environment =
                TableEnvironment.create((session.isBatch() ? settings.inBatchMode() : settings).build());
        Probe probe = new Probe();
        environment.fromValues(1).select(Expressions.call(probe)).explain();
        return new Generator(
                requireNonNull(probe.generator, "Flink planned a function without specializing it"),
                environment.getConfig().getConfiguration());
    }

    /** Keeps what Flink hands it. Flink demands that a function be public. */
    public static final class Probe extends ScalarFunction implements SpecializedFunction {
        private static final long serialVersionUID = 1L;

        private transient @Nullable ExpressionEvaluatorFactory generator;

        @Override
        public UserDefinedFunction specialize(SpecializedContext context) {
            generator = context;
            return this;
        }

        public boolean eval() {
            return true;
        }
    }
}
