package io.flinkdelta.parquet;

import io.flinkdelta.model.ColumnType.ListOf;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.shredding.Group;
import io.flinkdelta.vector.RepeatedVector;
import io.flinkdelta.vector.Vector;
import org.jspecify.annotations.Nullable;

/** A group at or below a Variant. It takes its shape from whichever column below it is decoded first. */
final class LazyGroup implements Group {
    private static final Struct NO_FIELDS = Struct.of();

    private final @Nullable LazyGroup parent;
    private final Slots slots;
    private final int present;
    private final @Nullable Slots elements;
    private final BatchRange batch;

    private final Vector shape;
    private final Owners variants;
    private final Owners rows = new Owners(Slots.ROWS);

    private Levels levels = new Levels(false, 0);
    private int size;
    private long knownBatch = -1;
    private boolean hasShape;

    /**
     * Creates the group.
     *
     * @param parent null for the Variant's own group
     * @param elements the slots of a list's elements; null for any other group
     */
    LazyGroup(@Nullable LazyGroup parent, SchemaNode node, Slots slots, @Nullable Slots elements, BatchRange batch) {
        this.parent = parent;
        this.slots = slots;
        this.present = node.definition();
        this.elements = elements;
        this.batch = batch;
        shape = Vector.of(elements == null ? NO_FIELDS : new ListOf(NO_FIELDS, false));
        variants = new Owners(parent == null ? slots : parent.variants.outer);
    }

    /** Takes the levels of a column below that was just decoded. */
    void learnFrom(Levels decoded) {
        boolean isFirst = knownBatch != batch.id;
        int count = slots.repetition() == 0 ? batch.rows : decoded.count(slots);
        if (isFirst) {
            knownBatch = batch.id;
            levels = decoded;
            size = count;
            hasShape = false;
            variants.isKnown = false;
            rows.isKnown = false;
        } else if (count != size) {
            throw GroupReader.unevenFields();
        }
        if (parent != null) {
            parent.learnFrom(decoded);
        }
    }

    Slots slots() {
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
    public Vector shape() {
        if (!hasShape || knownBatch != batch.id) {
            writeShape(shape);
            hasShape = true;
        }
        return shape;
    }

    @Override
    public void writeShape(Vector into) {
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

    /** For each of the group's slots, the slot of some field above that it lies in. */
    private final class Owners {
        final Slots outer;
        boolean isKnown;
        private int[] owners = new int[0];

        Owners(Slots outer) {
            this.outer = outer;
        }

        int of(int slot) {
            if (outer.repetition() == slots.repetition()) {
                return slot;
            } else if (!isKnown) {
                owners = owners.length < size ? new int[2 * size] : owners;
                levels().writeOwners(owners, slots, outer);
                isKnown = true;
            }
            return owners[slot];
        }
    }
}
