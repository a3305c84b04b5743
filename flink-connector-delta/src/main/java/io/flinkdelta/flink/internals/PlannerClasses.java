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

    public static boolean isCount(AggregateExpression call) {
        return functionClass(call).endsWith(".CountAggFunction");
    }

    public static boolean isMin(AggregateExpression call) {
        return functionClass(call).contains(".MinAggFunction$");
    }

    public static boolean isMax(AggregateExpression call) {
        return functionClass(call).contains(".MaxAggFunction$");
    }

    /**
     * Whether the keys and arguments of the aggregate that is being pushed down are really the scan's columns. Some of
     * Flink's rules skip a projection between the two, and present its expressions as columns. Outside a rule, Flink
     * only repeats a pushdown that was accepted before.
     */
    public static boolean aggregatesColumnsDirectly() {
        String rule = PlannerStack.rule();
        return rule == null || rule.matches(".*\\.PushLocal(HashAgg|SortAgg|SortAggWithSort)IntoScanRule");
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
