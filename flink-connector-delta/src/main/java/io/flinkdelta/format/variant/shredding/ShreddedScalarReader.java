package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.convert.BulkConverter;
import io.flinkdelta.format.variant.convert.VariantConverter;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Scalars;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a scalar that is shredded in its declared type, or in one that converts in bulk. The column is decoded straight
 * into the output, like a plain column. Only its null slots are then looked up in {@code value}.
 */
final class ShreddedScalarReader extends ConvertingReader {
    private final Scalars scalars;
    private final BulkConverter bulkConverter;
    private final @Nullable LeafColumn fallback;

    /** Null if the output vector has another class than the column's, so that the values must be copied. */
    private final @Nullable Consumer<ValueVector> decodeInPlace;

    private ValueVector typed = new BytesVector(0);
    private @Nullable BytesVector encoded;

    ShreddedScalarReader(
            Scalars scalars,
            @Nullable LeafColumn fallback,
            Primitive type,
            BulkConverter bulkConverter,
            BatchCursor cursor,
            VariantConverter converter) {
        super(cursor, converter);
        this.scalars = scalars;
        this.bulkConverter = bulkConverter;
        this.fallback = fallback;
        if (fallback != null) {
            fallback.open();
        }
        if (scalars.column().vectorClass().isInstance(Vector.of(type))) {
            decodeInPlace = scalars.column().openDirect();
        } else {
            decodeInPlace = null;
            scalars.column().open();
        }
    }

    @Override
    public void load(Vector into) {
        if (decodeInPlace == null) {
            typed = scalars.column().values();
        } else {
            typed = (ValueVector) into;
            decodeInPlace.accept(typed);
        }
        encoded = null;
        if (fallback != null && typed.mayHaveNulls() && !fallback.isAllNull()) {
            encoded = (BytesVector) fallback.values();
            cursor.loadMetadata();
        }
    }

    @Override
    public void fill(SlotMapping mapping, Vector into) {
        if (!bulkConverter.apply(typed, (ValueVector) into, mapping.size())) {
            // The output may be the input vector too, so each null flag must stay until its slot has been read.
            converter.edit((ValueVector) into, mapping.size());
            convertAll(mapping);
        } else if (encoded != null) {
            fillNullsFromValue(encoded, (ValueVector) into, mapping.size());
        }
    }

    private void fillNullsFromValue(BytesVector value, ValueVector into, int size) {
        boolean isEditing = false;
        for (int slot = 0; slot < size; slot++) {
            // Editing copies the strings out of their dictionary, so it is avoided for a mere Variant null.
            if (typed.isNull(slot) && !value.isNull(slot) && !isVariantNull(value, slot)) {
                if (!isEditing) {
                    converter.edit(into, size);
                    isEditing = true;
                }
                convert(slot, slot);
            }
        }
    }

    private static boolean isVariantNull(BytesVector encoded, int slot) {
        return encoded.lengths()[slot] == 1 && encoded.data()[encoded.starts()[slot]] == 0;
    }

    @Override
    boolean find(int slot) {
        if (typed.isNull(slot)) {
            return encoded != null && cursor.decode(encoded);
        }
        scalars.moveCursor(typed, slot, cursor.value);
        return true;
    }
}
