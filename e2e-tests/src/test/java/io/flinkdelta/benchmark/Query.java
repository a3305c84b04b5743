package io.flinkdelta.benchmark;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;

/**
 * A sum over some columns of a {@link Tpch} table. A text counts as its length. Rows are read through Flink's getters.
 */
@SuppressWarnings("ImmutableEnumChecker") // RowType and List.of
public enum Query {
    ALL(Tpch.LINE_ITEM, IntStream.range(0, 16).toArray()) {
        @Override
        long sum(RowData row) {
            return number(row, 0)
                    + number(row, 1)
                    + number(row, 2)
                    + small(row, 3)
                    + cents(row, 4)
                    + cents(row, 5)
                    + cents(row, 6)
                    + cents(row, 7)
                    + length(row, 8)
                    + length(row, 9)
                    + small(row, 10)
                    + small(row, 11)
                    + small(row, 12)
                    + length(row, 13)
                    + length(row, 14)
                    + length(row, 15);
        }
    },
    THREE(Tpch.LINE_ITEM, 0, 5, 10) {
        @Override
        long sum(RowData row) {
            return number(row, 0) + cents(row, 1) + small(row, 2);
        }
    },
    NESTED(Tpch.ORDER, 0, 1) {
        @Override
        long sum(RowData row) {
            long sum = number(row, 0);
            ArrayData items = row.getArray(1);
            for (int n = 0; n < items.size(); n++) {
                RowData item = items.getRow(n, 3);
                sum += number(item, 0) + cents(item, 1) + length(item, 2);
            }
            return sum;
        }
    };

    final RowType table;
    final List<Integer> columns;

    Query(RowType table, int... columns) {
        this.table = table;
        this.columns = IntStream.of(columns).boxed().toList();
    }

    /** Takes a row of just its columns. */
    abstract long sum(RowData row);

    RowType type() {
        return new RowType(columns.stream().map(table.getFields()::get).toList());
    }

    /** Returns the same sum in SQL, given how an engine sums a column of each type. The columns must not be nested. */
    String toSql(Map<LogicalTypeRoot, String> sums, String sumOfIntegers) {
        return type().getFields().stream()
                .map(field -> sums.getOrDefault(field.getType().getTypeRoot(), sumOfIntegers)
                        .formatted(field.getName()))
                .collect(joining(" + "));
    }

    private static long number(RowData row, int field) {
        return row.isNullAt(field) ? 0 : row.getLong(field);
    }

    private static long small(RowData row, int field) {
        return row.isNullAt(field) ? 0 : row.getInt(field);
    }

    private static long cents(RowData row, int field) {
        return row.isNullAt(field) ? 0 : row.getDecimal(field, 15, 2).toUnscaledLong();
    }

    private static long length(RowData row, int field) {
        return row.isNullAt(field) ? 0 : ((BinaryStringData) row.getString(field)).getSizeInBytes();
    }
}
