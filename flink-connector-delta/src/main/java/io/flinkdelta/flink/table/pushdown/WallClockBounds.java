package io.flinkdelta.flink.table.pushdown;

import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.CAST;

import io.flinkdelta.common.expr.ComparisonOperator;
import io.flinkdelta.common.expr.Predicate;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Micros;
import io.flinkdelta.common.types.TypeKind;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * Derives bounds from a comparison that involves a time zone: an instant column with a wall-clock time or a date, as in
 * {@code ts >= TIMESTAMP '...'} and {@code CAST(ts AS DATE) = DATE '...'}, or a wall-clock column with an instant.
 * Flink converts either side, and near a change of the zone's offset the two conversions differ. The bounds hold for
 * both.
 */
record WallClockBounds(FilterInputs inputs, ZoneId sessionZone) {
    /**
     * Earlier times get no bounds. Flink rounds a time before 1970 up to its day, and libraries disagree on early
     * offsets.
     */
    private static final LocalDateTime EARLIEST = LocalDate.of(1973, 1, 1).atStartOfDay();

    /** Only offset changes within this distance of the literal can affect the comparison. */
    private static final Duration NEAR = Duration.ofDays(2);

    /**
     * Returns a predicate that is true wherever the comparison is true, or null if the condition is not such a
     * comparison.
     */
    @Nullable Predicate impliedRange(ResolvedExpression condition) {
        ColumnComparison comparison = ColumnComparison.of(condition, inputs, WallClockBounds::withoutCastToWallTime);
        if (comparison == null || !comparison.column().kind().isTimestamp()) {
            return null;
        }
        boolean isDay = comparison.compared().is(LogicalTypeRoot.DATE);
        LocalDateTime time = timeOf(comparison.literal(), isDay, comparison.column());
        if (time.isBefore(EARLIEST) || !time.truncatedTo(ChronoUnit.MICROS).equals(time)) {
            return null;
        }
        Instant asUtc = time.toInstant(ZoneOffset.UTC);
        boolean isInstant =
                ExpressionTrees.typeOf(comparison.literal()).is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE);
        // The offset is subtracted from a wall-clock time to get an instant, and added to an instant to get a
        // wall-clock time.
        LongSummaryStatistics offsets = offsetsNear(
                        asUtc, isInstant || comparison.column().is(TypeKind.TIMESTAMP) ? sessionZone : ZoneOffset.UTC)
                .map(offset -> isInstant ? -offset : offset)
                .summaryStatistics();
        long start = Micros.of(asUtc);
        long end = start + (isDay ? Micros.PER_DAY : 1);
        ComparisonOperator operator = comparison.operator();
        Predicate from = new Predicate.Compare(
                comparison.input(),
                ComparisonOperator.AT_LEAST,
                new Constant.OfLong((operator == ComparisonOperator.GREATER ? end : start) - offsets.getMax()));
        Predicate until = new Predicate.Compare(
                comparison.input(),
                ComparisonOperator.LESS,
                new Constant.OfLong((operator == ComparisonOperator.LESS ? start : end) - offsets.getMin()));
        return operator == null ? new Predicate.And(List.of(from, until)) : comparison.hasUpperBound() ? until : from;
    }

    /**
     * Returns the literal as a wall-clock time, in UTC if it is an instant. Returns the minimum time for a literal that
     * gives no bounds.
     */
    private static LocalDateTime timeOf(ValueLiteralExpression literal, boolean isDay, Primitive column) {
        Optional<LocalDateTime> time;
        if (isDay) {
            time = literal.getValueAs(LocalDate.class).map(LocalDate::atStartOfDay);
        } else if (ExpressionTrees.typeOf(literal).is(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)) {
            time = literal.getValueAs(Instant.class)
                    .filter(instant -> column.is(TypeKind.TIMESTAMP_NTZ))
                    .map(instant -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
        } else {
            time = literal.getValueAs(LocalDateTime.class);
        }
        return time.orElse(LocalDateTime.MIN);
    }

    private static ResolvedExpression withoutCastToWallTime(ResolvedExpression side) {
        if (!ExpressionTrees.is(side, CAST)) {
            return side;
        }
        ResolvedExpression operand = side.getResolvedChildren().get(0);
        LogicalType from = ExpressionTrees.typeOf(operand);
        LogicalType to = ExpressionTrees.typeOf(side);
        boolean keepsDigits = from.is(LogicalTypeFamily.TIMESTAMP)
                && to.is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE)
                && LogicalTypeChecks.getPrecision(from) <= LogicalTypeChecks.getPrecision(to);
        return keepsDigits || to.is(LogicalTypeRoot.DATE) ? operand : side;
    }

    /** Returns the zone's offsets around a time, in microseconds. */
    private static LongStream offsetsNear(Instant time, ZoneId zone) {
        ZoneRules rules = zone.getRules();
        Instant first = time.minus(NEAR);
        Stream<ZoneOffset> later = Stream.iterate(
                        rules.nextTransition(first),
                        change -> change != null && change.getInstant().isBefore(time.plus(NEAR)),
                        change -> rules.nextTransition(change.getInstant()))
                .map(ZoneOffsetTransition::getOffsetAfter);
        return Stream.concat(Stream.of(rules.getOffset(first)), later)
                .mapToLong(offset -> offset.getTotalSeconds() * Micros.PER_SECOND);
    }
}
