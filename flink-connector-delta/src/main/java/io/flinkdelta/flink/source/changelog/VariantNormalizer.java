package io.flinkdelta.flink.source.changelog;

import io.flinkdelta.common.vector.MapView;
import io.flinkdelta.format.variant.binary.VariantCanonicalizer;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.variant.BinaryVariant;

/**
 * Gives every Variant inside a value its canonical bytes. Flink compares Variants by their bytes, so a row that
 * OPTIMIZE has reshredded must be retracted with the bytes that it was inserted with. Owned by one thread.
 */
final class VariantNormalizer {
    private final VariantCanonicalizer variants = new VariantCanonicalizer();

    static boolean isNeeded(LogicalType type) {
        return type.is(LogicalTypeRoot.VARIANT) || type.getChildren().stream().anyMatch(VariantNormalizer::isNeeded);
    }

    /** Returns a function that normalises non-null values of the type. */
    UnaryOperator<Object> normalizerFor(LogicalType type) {
        if (!isNeeded(type)) {
            return UnaryOperator.identity();
        } else if (type instanceof RowType row) {
            return forRow(row.getChildren());
        } else if (type instanceof ArrayType array) {
            return forArray(array.getElementType());
        } else if (type instanceof MapType map) {
            UnaryOperator<Object> keys = forArray(map.getKeyType());
            UnaryOperator<Object> values = forArray(map.getValueType());
            return value -> new MapView((ArrayData) keys.apply(((MapData) value).keyArray()), (ArrayData)
                    values.apply(((MapData) value).valueArray()));
        }
        return value -> variants.canonicalize((BinaryVariant) value);
    }

    /** Returns a function that copies a row to a normalised {@link GenericRowData}. */
    UnaryOperator<Object> forRow(List<LogicalType> types) {
        List<RowData.FieldGetter> getters = IntStream.range(0, types.size())
                .mapToObj(i -> RowData.createFieldGetter(types.get(i).copy(true), i))
                .toList();
        List<UnaryOperator<Object>> converters =
                types.stream().map(this::normalizerFor).toList();
        return value -> {
            GenericRowData row = new GenericRowData(types.size());
            for (int i = 0; i < types.size(); i++) {
                Object field = getters.get(i).getFieldOrNull((RowData) value);
                row.setField(i, field == null ? null : converters.get(i).apply(field));
            }
            return row;
        };
    }

    private UnaryOperator<Object> forArray(LogicalType type) {
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(type.copy(true));
        UnaryOperator<Object> converter = normalizerFor(type);
        return value -> {
            Object[] elements = new Object[((ArrayData) value).size()];
            for (int i = 0; i < elements.length; i++) {
                Object element = getter.getElementOrNull((ArrayData) value, i);
                elements[i] = element == null ? null : converter.apply(element);
            }
            return new GenericArrayData(elements);
        };
    }
}
