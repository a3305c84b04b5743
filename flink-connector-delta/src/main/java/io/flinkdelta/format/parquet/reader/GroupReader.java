package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.vector.GroupVector;
import io.flinkdelta.common.vector.RepeatedVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.parquet.metadata.ParquetFile;
import io.flinkdelta.format.parquet.pruning.BoundsSource;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a struct, an array or a map. It reads the children first, and then derives its own nulls and offsets from their
 * levels.
 */
final class GroupReader implements ColumnReader {
    private final SlotLevels slots;
    private final int present;
    private final @Nullable SlotLevels elements;
    private final List<ColumnReader> children;
    private final @Nullable ColumnChunkReader levelsOnly;
    private final Supplier<Levels> levels;
    private int written;

    /**
     * Creates the reader.
     *
     * @param present the definition level from which the group is not null
     * @param elements the slots of an array's or map's children; null for a struct
     * @param anyLeaf opens a leaf for its levels alone, in case the file lacks every child
     */
    GroupReader(
            SlotLevels slots,
            int present,
            @Nullable SlotLevels elements,
            List<ColumnReader> children,
            Supplier<ColumnChunkReader> anyLeaf) {
        this.slots = slots;
        this.present = present;
        this.elements = elements;
        this.children = children;
        ColumnReader stored =
                children.stream().filter(child -> child != ABSENT).findFirst().orElse(null);
        if (stored != null) {
            levelsOnly = null;
            levels = stored::levels;
        } else {
            levelsOnly = anyLeaf.get();
            levels = levelsOnly::levels;
        }
    }

    @Override
    public void read(Vector into) {
        for (int i = 0; i < children.size(); i++) {
            children.get(i).read(((GroupVector) into).child(i));
        }
        if (levelsOnly != null) {
            levelsOnly.read(null);
        }
        written = levels().writeNulls(into, slots, present);
        int childSlots = elements == null ? written : levels().writeOffsets((RepeatedVector) into, slots, elements);
        for (ColumnReader child : children) {
            if (!child.hasSlotCount(childSlots)) {
                throw unevenFields();
            }
        }
    }

    @Override
    public BoundsSource boundsSource(List<Integer> path, ParquetFile file) {
        return path.isEmpty()
                ? BoundsSource.UNKNOWN
                : children.get(path.get(0)).boundsSource(path.subList(1, path.size()), file);
    }

    static FormatException unevenFields() {
        return new FormatException("the fields of a nested column differ in length");
    }

    @Override
    public Levels levels() {
        return levels.get();
    }

    @Override
    public boolean hasSlotCount(int count) {
        return written == count;
    }
}
