package io.flinkdelta.format.variant.convert;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.IntVector;
import io.flinkdelta.common.vector.LongVector;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;
import org.apache.flink.annotation.Internal;

/**
 * Converts Variant values to one declared type, and writes them to a vector. For each batch, call {@link #begin},
 * {@link #reserve}, then {@link #set} or {@link #setNull} for each slot in order, and then {@link #end}. Owned by one
 * thread.
 */
@Internal
@SuppressWarnings("NullAway.Init") // begin() sets the vector.
public abstract class VariantConverter {
    private final Context context;
    private Vector vector;
    private boolean[] nulls = new boolean[0];
    private boolean hasNulls;

    /**
     * The part of the declared type that a converter is responsible for.
     *
     * @param path names that part in errors, such as {@code v.lines[*].qty}
     */
    record Context(String path, ColumnType type, VariantRules rules, MismatchListener mismatchListener) {
        VariantConverter childConverter(String step, ColumnType child) {
            return of(child, rules, path + step, mismatchListener);
        }
    }

    VariantConverter(Context context) {
        this.context = context;
    }

    /** Creates the converter for the value at a path. */
    public static VariantConverter of(
            ColumnType type, VariantRules rules, String path, MismatchListener mismatchListener) {
        Context context = new Context(path, type, rules, mismatchListener);
        if (type instanceof Struct struct) {
            return new RowConverter(context, struct);
        } else if (type instanceof ArrayOf list) {
            return new ArrayConverter(context, list);
        } else if (type instanceof MapOf map) {
            return new MapConverter(context, map);
        }
        Primitive scalar = (Primitive) type;
        boolean isCast = rules.isCast();
        return switch (scalar.kind()) {
            case BOOLEAN -> isCast ? new BooleanCast(context) : new BooleanConverter(context);
            case BYTE, SHORT, INTEGER, LONG, FLOAT, DOUBLE, DECIMAL ->
                isCast ? new NumberCast(context, scalar) : new NumberConverter(context, scalar);
            case DATE, TIMESTAMP, TIMESTAMP_NTZ ->
                isCast ? new TimeCast(context, scalar) : new TimeConverter(context, scalar);
            case TIME -> new TimeConverter(context, scalar);
            case STRING, BINARY -> isCast ? new BytesCast(context, scalar) : new BytesConverter(context, scalar, false);
            case VARIANT -> new WholeVariantConverter(context);
            case VOID -> throw new IllegalArgumentException("No value converts to void");
        };
    }

    /** Creates the converter for a whole column that is declared as a string, which gives its JSON text. */
    public static VariantConverter ofJson(Primitive type, String path, MismatchListener mismatchListener) {
        return new BytesConverter(new Context(path, type, VariantRules.VIEW, mismatchListener), type, true);
    }

    public void begin(Vector into) {
        vector = into;
        hasNulls = false;
        if (into instanceof BytesVector bytes) {
            bytes.edit(0);
        }
    }

    /** Use this instead of {@link #begin} to overwrite some slots of a scalar vector that is already filled. */
    public final void edit(ValueVector into, int size) {
        vector = into;
        into.reserve(size);
        nulls = into.editNulls(size);
        hasNulls = true;
        if (into instanceof BytesVector bytes) {
            bytes.edit(size);
        }
    }

    /** Makes room for this many slots in all. */
    public void reserve(int size) {
        nulls = vector.writeNulls(size);
        if (vector instanceof ValueVector values) {
            values.reserve(size);
        }
    }

    public final void set(int slot, ValueCursor value) {
        if (value.type() == ValueType.NULL && !keepsNull()) {
            setNull(slot);
        } else if (convert(slot, value)) {
            nulls[slot] = false;
        } else {
            context.mismatchListener().report(context.path(), context.type(), value);
            setNull(slot);
        }
    }

    /** Sets a slot to NULL. This also repairs a slot whose {@link #set} threw. */
    public void setNull(int slot) {
        nulls[slot] = true;
        hasNulls = true;
    }

    final void setNotNull(int slot) {
        nulls[slot] = false;
    }

    public void end() {
        if (!hasNulls) {
            vector.setNoNulls();
        }
    }

    /** Whether a Variant null stays a value in this type, instead of becoming SQL's NULL. */
    boolean keepsNull() {
        return false;
    }

    /** Writes the value, or returns false if it does not fit. The cursor stays where it is. */
    abstract boolean convert(int slot, ValueCursor value);

    final Vector vector() {
        return vector;
    }

    final boolean isLossless() {
        return context.rules().isLossless();
    }

    /** Writes to a vector of ints or longs. Returns true, so that a conversion can end with it. */
    final boolean store(int slot, long bits) {
        if (vector instanceof LongVector longs) {
            longs.values()[slot] = bits;
        } else {
            ((IntVector) vector).values()[slot] = (int) bits;
        }
        return true;
    }
}
