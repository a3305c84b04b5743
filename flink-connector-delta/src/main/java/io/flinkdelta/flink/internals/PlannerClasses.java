package io.flinkdelta.flink.internals;

import org.apache.flink.annotation.Internal;
import org.apache.flink.table.expressions.AggregateExpression;

/**
 * Recognises classes that belong to Flink's planner, by their names. A name that is not recognised only costs a
 * pushdown.
 */
@Internal
public final class PlannerClasses {
    private PlannerClasses() {}

    public static boolean isCountStar(AggregateExpression call) {
        return functionClass(call).endsWith(".Count1AggFunction");
    }

    public static boolean isMinOrMax(AggregateExpression call) {
        return functionClass(call).matches(".*\\.(Min|Max)AggFunction\\$.*");
    }

    private static String functionClass(AggregateExpression call) {
        return call.getFunctionDefinition().getClass().getName();
    }

    /**
     * Whether dynamic partition pruning can run. Flink's operator that collects the join keys holds a Scala list, so
     * the job fails at its start if {@code flink-scala} has been removed from the lib folder.
     */
    public static boolean supportsDynamicFiltering(ClassLoader classLoader) {
        try {
            Class.forName("scala.collection.convert.Wrappers$SeqWrapper", false, classLoader);
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
