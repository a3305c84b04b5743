package io.flinkdelta.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.types.variant.BinaryVariant;

/**
 * Flink's data as plain values that compare by content: a Long for an integer, a date's day or a
 * timestamp's microseconds, hex for bytes, a List for a row or an array, a Map for a map. A
 * timestamp with nanoseconds is an Instant, and a Variant is one of the {@link Documents}.
 */
public final class Values {
    private Values() {}

    public static List<Object> ofRow(RowData row, LogicalType type) {
        List<Object> values = new ArrayList<>();
        List<LogicalType> fields = type.getChildren();
        for (int i = 0; i < row.getArity(); i++) {
            LogicalType field = fields.get(i).copy(true);
            values.add(of(RowData.createFieldGetter(field, i).getFieldOrNull(row), field));
        }
        return values;
    }

    private static Object of(Object value, LogicalType type) {
        if (value == null) {
            return null;
        }
        return switch (type.getTypeRoot()) {
            case TINYINT, SMALLINT, INTEGER, BIGINT, DATE -> ((Number) value).longValue();
            case CHAR, VARCHAR -> value.toString();
            case VARBINARY -> HexFormat.of().formatHex((byte[]) value);
            case DECIMAL -> decimal((DecimalData) value, type);
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> timestamp((TimestampData) value);
            case VARIANT -> Documents.decode((BinaryVariant) value);
            case ROW -> ofRow((RowData) value, type);
            case ARRAY -> ofArray((ArrayData) value, type.getChildren().get(0));
            case MAP -> ofMap((MapData) value, type);
            default -> value;
        };
    }

    public static Object timestamp(TimestampData value) {
        int nanos = value.getNanoOfMillisecond();
        return nanos % 1000 == 0 ? (Object) (value.getMillisecond() * 1000 + nanos / 1000) : value.toInstant();
    }

    private static BigDecimal decimal(DecimalData value, LogicalType type) {
        assertThat(value.precision()).isEqualTo(LogicalTypeChecks.getPrecision(type));
        return value.toBigDecimal();
    }

    private static List<Object> ofArray(ArrayData array, LogicalType element) {
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(element.copy(true));
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < array.size(); i++) {
            values.add(of(getter.getElementOrNull(array, i), element));
        }
        return values;
    }

    private static Map<Object, Object> ofMap(MapData map, LogicalType type) {
        List<Object> keys = ofArray(map.keyArray(), type.getChildren().get(0));
        List<Object> values = ofArray(map.valueArray(), type.getChildren().get(1));
        Map<Object, Object> entries = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            entries.put(keys.get(i), values.get(i));
        }
        return entries;
    }
}
