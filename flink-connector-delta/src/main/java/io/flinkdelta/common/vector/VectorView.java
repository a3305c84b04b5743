package io.flinkdelta.common.vector;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.types.variant.Variant;

/** The getters that Flink's {@code RowData} and {@code ArrayData} have in common. */
abstract class VectorView {

    /** The vector that holds the field or element at a position. */
    abstract Vector vector(int position);

    /** The slot of that field or element in its vector. */
    abstract int slot(int position);

    public final boolean isNullAt(int position) {
        return vector(position).isNull(slot(position));
    }

    public final boolean getBoolean(int position) {
        return getInt(position) != 0;
    }

    public final byte getByte(int position) {
        return (byte) getInt(position);
    }

    public final short getShort(int position) {
        return (short) getInt(position);
    }

    public final int getInt(int position) {
        return ((IntVector) vector(position)).get(slot(position));
    }

    public final long getLong(int position) {
        return ((LongVector) vector(position)).get(slot(position));
    }

    public final float getFloat(int position) {
        return Float.intBitsToFloat(getInt(position));
    }

    public final double getDouble(int position) {
        return Double.longBitsToDouble(getLong(position));
    }

    public final StringData getString(int position) {
        return ((BytesVector) vector(position)).getString(slot(position));
    }

    public final byte[] getBinary(int position) {
        return ((BytesVector) vector(position)).getBytes(slot(position));
    }

    public final DecimalData getDecimal(int position, int precision, int scale) {
        if (DecimalData.isCompact(precision)) {
            return DecimalData.fromUnscaledLong(getLong(position), precision, scale);
        }
        BigDecimal value = ((BytesVector) vector(position)).getDecimal(slot(position));
        return requireNonNull(DecimalData.fromBigDecimal(value, precision, scale));
    }

    public final TimestampData getTimestamp(int position, int precision) {
        if (vector(position) instanceof BytesVector nanos) {
            return nanos.getTimestamp(slot(position));
        }
        long micros = getLong(position);
        return TimestampData.fromEpochMillis(Math.floorDiv(micros, 1000), Math.floorMod(micros, 1000) * 1000);
    }

    public final ArrayData getArray(int position) {
        return ((ListVector) vector(position)).get(slot(position));
    }

    public final MapData getMap(int position) {
        return ((MapVector) vector(position)).get(slot(position));
    }

    public final RowData getRow(int position, int fieldCount) {
        RowView row = new RowView(((StructVector) vector(position)).children);
        row.moveTo(slot(position));
        return row;
    }

    public final Variant getVariant(int position) {
        return ((VariantVector) vector(position)).get(slot(position));
    }

    public <T> RawValueData<T> getRawValue(int position) {
        throw new UnsupportedOperationException("No column is bound as RAW");
    }
}
