package io.flinkdelta.benchmark;

import io.flinkdelta.common.expr.Predicate;
import io.flinkdelta.common.expr.ScanFilter;
import io.flinkdelta.common.types.Constant;
import java.math.BigDecimal;
import java.util.List;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryStringData;

/** What is read from the events. Each value is taken through Flink's getters and summed. */
@SuppressWarnings("ImmutableEnumChecker") // List.of
public enum Operation {
    ONE("user_id"),
    THREE("user_id", "amount", "country"),
    /** The amounts of one kind in twenty. */
    FILTER("amount", "kind"),
    /** A field that half of the events lack. */
    SPARSE("latency_us");

    static final String WANTED_KIND = "kind7";

    /** The emitted fields, and then those that only the filter reads. */
    final List<String> fields;

    Operation(String... fields) {
        this.fields = List.of(fields);
    }

    ScanFilter filter() {
        Predicate isWanted = new Predicate.In(0, List.of(Constant.utf8(WANTED_KIND)));
        return this == FILTER ? new ScanFilter(1, isWanted, 1, isWanted, null) : ScanFilter.NONE;
    }

    long sum(RowData row) {
        if (row.isNullAt(0)) {
            return 0;
        } else if (this == FILTER) {
            return row.getDecimal(0, 8, 2).toUnscaledLong();
        }
        return this == THREE
                ? row.getLong(0)
                        + row.getDecimal(1, 8, 2).toUnscaledLong()
                        + ((BinaryStringData) row.getString(2)).getSizeInBytes()
                : row.getLong(0);
    }

    /** The sum over all the events, from the generator and not from a file. */
    long expected() {
        List<String> names =
                Events.ATTRIBUTES.stream().map(Events.Attribute::name).toList();
        List<String> summed = this == FILTER ? fields.subList(0, 1) : fields;
        return Events.rows()
                .filter(event ->
                        this != FILTER || event.get(names.indexOf("kind")).equals(WANTED_KIND))
                .flatMap(event -> summed.stream().map(name -> event.get(names.indexOf(name))))
                .mapToLong(Operation::weight)
                .sum();
    }

    private static long weight(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.unscaledValue().longValueExact();
        }
        return value instanceof String text ? text.length() : value == null ? 0 : (Long) value;
    }

    void check(long sum) {
        if (sum != expected()) {
            throw new IllegalStateException("%s sums to %d, and not to %d".formatted(this, sum, expected()));
        }
    }
}
