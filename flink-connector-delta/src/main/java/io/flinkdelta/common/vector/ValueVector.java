package io.flinkdelta.common.vector;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.TypeKind;
import org.apache.flink.annotation.Internal;

/**
 * A vector of a primitive type. Decoders write the values that are not null next to each other,
 * from index 0; {@link #spread} then moves them to their slots.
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

    /** Makes room for this many values, and keeps those that are there. */
    public abstract void reserve(int capacity);

    /** Writes the dictionary's entries {@code ids[0..count)} from {@code offset} on. */
    public abstract void gather(ValueVector dictionary, int[] ids, int offset, int count);

    /**
     * Moves the first {@code count} values to the first slots of {@code size} that are not null.
     */
    public abstract void spreadToSlots(int count, boolean[] nulls, int size);

    /** Call it in place of {@link #keepSlots} before {@link #spread}. */
    @Override
    public abstract void compactValues(int[] positions, int count);

    /** A slot of a vector of ints or longs. */
    public final long getNumber(int index) {
        return this instanceof LongVector longs ? longs.get(index) : ((IntVector) this).get(index);
    }

    /** A copy of a slot that is not null, in a vector of this type. */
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

    /** Gives every slot one value, however many are read. */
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
