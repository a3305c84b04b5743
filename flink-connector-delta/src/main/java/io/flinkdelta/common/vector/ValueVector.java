package io.flinkdelta.common.vector;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.TypeKind;
import org.apache.flink.annotation.Internal;

/**
 * A vector of a primitive type. A decoder writes the non-null values contiguously from index 0, and
 * {@link #spreadToSlots} then moves them to their slots.
 */
@Internal
public abstract sealed class ValueVector extends Vector permits IntVector, LongVector, BytesVector {

    public static ValueVector of(Primitive type) {
        return switch (type.kind()) {
            case BOOLEAN, BYTE, SHORT, INTEGER, DATE, TIME, FLOAT, VOID -> new IntVector();
            case LONG, DOUBLE -> new LongVector();
            case TIMESTAMP, TIMESTAMP_NTZ -> type.hasNanos() ? new BytesVector(0) : new LongVector();
            case STRING, BINARY -> new BytesVector(0);
            case DECIMAL -> type.isShortDecimal() ? new LongVector() : new BytesVector(type.scale());
            case VARIANT -> throw new IllegalArgumentException("A variant is not one value");
        };
    }

    /** A vector that has one value in every slot. */
    public static ValueVector of(Primitive type, Constant constant) {
        ValueVector vector = of(type);
        vector.setConstant(constant);
        return vector;
    }

    /** Makes room for this many values, and keeps the existing ones. */
    public abstract void reserve(int capacity);

    /** Writes the dictionary's entries {@code ids[0..count)} from {@code offset} on. */
    public abstract void gather(ValueVector dictionary, int[] ids, int offset, int count);

    /** Moves the first {@code count} values to the non-null slots among the first {@code size}. */
    public abstract void spreadToSlots(int count, boolean[] nulls, int size);

    /** Before {@link #spreadToSlots}, call this instead of {@link #compact}. */
    @Override
    public abstract void compactValues(int[] positions, int count);

    /** Returns a slot's value. The vector must hold ints or longs. */
    public final long getNumber(int index) {
        return this instanceof LongVector longs ? longs.get(index) : ((IntVector) this).get(index);
    }

    /** Returns a copy of a non-null slot. The type must be this vector's. */
    public final Constant getConstant(int index, Primitive type) {
        if (this instanceof BytesVector bytes) {
            return type.is(TypeKind.DECIMAL)
                    ? Constant.exact(
                            bytes.getDecimal(index).setScale(type.scale()).unscaledValue(), type)
                    : new Constant.OfBytes(bytes.getBytes(index));
        }
        return this instanceof LongVector longs
                ? new Constant.OfLong(longs.get(index))
                : new Constant.OfInt(((IntVector) this).get(index));
    }

    /** Makes this a constant vector: every index gives the same value. */
    public final void setConstant(Constant constant) {
        if (constant instanceof Constant.Null) {
            setAllNull();
        } else {
            setNoNulls();
            indexMask = 0;
            setFirst(constant);
        }
    }

    abstract void setFirst(Constant constant);
}
