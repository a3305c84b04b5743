package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.vector.RepeatedVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.parquet.metadata.SchemaNode;
import io.flinkdelta.format.variant.shredding.ColumnGroup;
import org.jspecify.annotations.Nullable;

/** A group at or below a Variant. It takes its nulls and offsets from whichever column below it is decoded first. */
final class LazyGroup implements ColumnGroup {
    private static final Struct NO_FIELDS = Struct.of();

    private final @Nullable LazyGroup parent;
    private final SlotLevels slots;
    private final int present;
    private final @Nullable SlotLevels elements;
    private final RowSelection batch;

    private final Vector structure;
    private final ParentSlots variants;
    private final ParentSlots rows = new ParentSlots(SlotLevels.ROWS);

    private Levels levels = new Levels(false, 0);
    private int size;
    private long knownBatch = -1;
    private boolean hasStructure;

    /**
     * Creates the group.
     *
     * @param parent null for the Variant's own group
     * @param elements the slots of a list's elements; null for any other group
     */
    LazyGroup(
            @Nullable LazyGroup parent,
            SchemaNode node,
            SlotLevels slots,
            @Nullable SlotLevels elements,
            RowSelection batch) {
        this.parent = parent;
        this.slots = slots;
        this.present = node.definition();
        this.elements = elements;
        this.batch = batch;
        structure = Vector.of(elements == null ? NO_FIELDS : new ArrayOf(NO_FIELDS, false));
        variants = new ParentSlots(parent == null ? slots : parent.variants.outer);
    }

    /** Receives the levels of a column below this group that has just been decoded. */
    void onLevelsDecoded(Levels decoded) {
        boolean isFirst = knownBatch != batch.id;
        int count = slots.repetition() == 0 ? batch.rows : decoded.count(slots);
        if (isFirst) {
            knownBatch = batch.id;
            levels = decoded;
            size = count;
            hasStructure = false;
            variants.isKnown = false;
            rows.isKnown = false;
        } else if (count != size) {
            throw GroupReader.unevenFields();
        }
        if (parent != null) {
            parent.onLevelsDecoded(decoded);
        }
    }

    SlotLevels slots() {
        return slots;
    }

    Levels levels() {
        if (knownBatch != batch.id) {
            throw new IllegalStateException("No column below the group was decoded for this batch");
        }
        return levels;
    }

    @Override
    public int size() {
        levels();
        return size;
    }

    @Override
    public Vector structure() {
        if (!hasStructure || knownBatch != batch.id) {
            writeStructure(structure);
            hasStructure = true;
        }
        return structure;
    }

    @Override
    public void writeStructure(Vector into) {
        levels().writeNulls(into, slots, present);
        if (elements != null) {
            levels.writeOffsets((RepeatedVector) into, slots, elements);
        }
    }

    @Override
    public int variantOf(int slot) {
        return variants.of(slot);
    }

    @Override
    public long rowOf(int slot) {
        return batch.firstRow + batch.offset(rows.of(slot));
    }

    /** Maps each of the group's slots to the slot of an enclosing field. */
    private final class ParentSlots {
        final SlotLevels outer;
        boolean isKnown;
        private int[] owners = new int[0];

        ParentSlots(SlotLevels outer) {
            this.outer = outer;
        }

        int of(int slot) {
            if (outer.repetition() == slots.repetition()) {
                return slot;
            } else if (!isKnown) {
                owners = owners.length < size ? new int[2 * size] : owners;
                levels().writeParentSlots(owners, slots, outer);
                isKnown = true;
            }
            return owners[slot];
        }
    }
}
