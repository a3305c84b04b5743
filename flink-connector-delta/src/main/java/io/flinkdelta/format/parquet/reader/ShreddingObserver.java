package io.flinkdelta.format.parquet.reader;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.format.parquet.metadata.ParquetFile;
import io.flinkdelta.format.parquet.pruning.LeafBoundsSource;
import io.flinkdelta.format.variant.binary.MetadataCursor;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.infer.ObservedType;
import io.flinkdelta.format.variant.shredding.LeafColumn;
import io.flinkdelta.format.variant.shredding.ShreddedNode;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Elements;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Fields;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Scalars;
import java.util.stream.Stream;

/**
 * Learns the types in a Variant from how a file shreds it. The footer's bounds of each column count as values, and they
 * cover all of the file's rows.
 */
record ShreddingObserver(ParquetFile file) {
    void observe(ShreddedNode node, ObservedType into) {
        if (node.value() != null) {
            bounds(node.value()).forEach(encoded -> observeEncoded(Constant.bytes(encoded), into));
        }
        if (node.typed() instanceof Scalars scalars) {
            bounds(scalars.column()).forEach(bound -> observeTyped(scalars, bound, into));
        } else if (node.typed() instanceof Fields fields) {
            fields.byName().forEach((name, field) -> into.addBelow(name, child -> observe(field, child)));
        } else if (node.typed() instanceof Elements elements) {
            into.addBelow(null, child -> observe(elements.element(), child));
        }
    }

    private Stream<Constant> bounds(LeafColumn column) {
        LeafBoundsSource source = ((LazyColumn) column).boundsSource(file);
        return file.footer().getRow_groups().stream()
                .map(source::statistics)
                .flatMap(bounds -> Stream.concat(Stream.ofNullable(bounds.min()), Stream.ofNullable(bounds.max())));
    }

    private void observeTyped(Scalars scalars, Constant bound, ObservedType into) {
        ValueCursor value = new ValueCursor(new MetadataCursor());
        scalars.moveCursor(
                ValueVector.of(
                        ((LazyColumn) scalars.column()).boundsSource(file).type(), bound),
                0,
                value);
        into.add(value);
        into.widenScale(scalars.scale());
    }

    /** A bound has no metadata, so the keys of an object are unknown. */
    private static void observeEncoded(byte[] bound, ObservedType into) {
        ValueCursor value = new ValueCursor(new MetadataCursor());
        try {
            value.decode(bound, 0, bound.length);
            into.addShallow(value);
        } catch (FormatException cutShort) {
            // Writers truncate long bounds.
        }
    }
}
