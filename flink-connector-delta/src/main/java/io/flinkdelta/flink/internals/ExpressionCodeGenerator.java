package io.flinkdelta.flink.internals;

import static java.util.Objects.requireNonNull;

import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Expressions;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.functions.SpecializedFunction.ExpressionEvaluatorFactory;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.jspecify.annotations.Nullable;

/**
 * Gives access to Flink's code generator for expressions. Flink hands the generator only to a function that is being
 * specialized, so this class plans a call of such a function in a private session, and keeps the generator. The
 * planner's thread owns it.
 */
@Internal
public final class ExpressionCodeGenerator {
    private final ReadableConfig session;
    private final ClassLoader classLoader;
    private @Nullable Captured captured;

    /** The generator reads the private session's settings on each call. */
    private record Captured(ExpressionEvaluatorFactory factory, Configuration settings) {}

    public ExpressionCodeGenerator(ReadableConfig session, ClassLoader classLoader) {
        this.session = session;
        this.classLoader = classLoader;
    }

    /**
     * Returns a generator with all of the session's current settings. Any setting may change an expression's result.
     */
    public ExpressionEvaluatorFactory factory() {
        if (captured == null) {
            captured = capture();
        }
        Configuration settings = captured.settings();
        settings.keySet().forEach(settings::removeKey);
        settings.addAll(Configuration.fromMap(session.toMap()));
        return captured.factory();
    }

    /**
     * The private session starts without the user's settings, so that it opens none of the user's catalog stores or
     * listeners.
     */
    private Captured capture() {
        EnvironmentSettings.Builder settings = EnvironmentSettings.newInstance().withClassLoader(classLoader);
        boolean isBatch = session.get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.BATCH;
        TableEnvironment environment = TableEnvironment.create((isBatch ? settings.inBatchMode() : settings).build());
        CapturingFunction function = new CapturingFunction();
        environment.fromValues(1).select(Expressions.call(function)).explain();
        return new Captured(
                requireNonNull(function.generator, "Flink planned a function without specializing it"),
                environment.getConfig().getConfiguration());
    }

    /** Keeps the generator that Flink passes to it. Flink requires a function to be public. */
    public static final class CapturingFunction extends ScalarFunction implements SpecializedFunction {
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
