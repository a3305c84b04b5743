/**
 * A query's filter, in SQL's three-valued logic.
 *
 * <p>A {@link io.flinkdelta.common.expr.RowFilter} applies it to rows, and must give exactly what Flink's own code
 * would. A {@link io.flinkdelta.common.expr.BoundsEvaluator} applies it to statistics. It may keep rows that do not
 * match, but never skips one that does.
 */
package io.flinkdelta.common.expr;
