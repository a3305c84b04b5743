package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.RepeatedVector;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.binary.EntryCursor;
import io.flinkdelta.format.variant.binary.MetadataCursor;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;
import io.flinkdelta.format.variant.binary.ValueWriter;
import io.flinkdelta.format.variant.binary.VariantCanonicalizer;
import io.flinkdelta.format.variant.binary.VariantEncoder;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Elements;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Fields;
import io.flinkdelta.format.variant.shredding.ShreddedNode.Scalars;
import java.util.Collections;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.types.variant.BinaryVariant;
import org.jspecify.annotations.Nullable;

/** Puts a shredded value together again, as "Reconstructing a Shredded Variant" in the specification says. */
final class VariantRebuilder {
    private final MetadataCursor keys;
    private final List<String> names;
    private final FieldIdCache keyIds;
    private final StoredKeyWriter asStored;
    private final VariantCanonicalizer canonical;
    private final Part root;

    /** The metadata cursor must be on the row's metadata whenever {@link #rebuild} is called. */
    VariantRebuilder(ShreddedNode node, MetadataCursor keys) {
        this.keys = keys;
        names = names(node).distinct().sorted().toList();
        keyIds = new FieldIdCache(keys, names);
        asStored = new StoredKeyWriter(new VariantEncoder(), keyIds);
        canonical = new VariantCanonicalizer(names);
        root = new Part(node, -1);
    }

    private static Stream<String> names(ShreddedNode node) {
        if (node.typed() instanceof Fields fields) {
            return Stream.concat(
                    fields.byName().keySet().stream(),
                    fields.byName().values().stream().flatMap(VariantRebuilder::names));
        }
        return node.typed() instanceof Elements elements ? names(elements.element()) : Stream.empty();
    }

    void startBatch() {
        root.startBatch();
    }

    /** Whether {@code value} or {@code typed_value} is not null. */
    boolean isPresent(int slot) {
        return root.isPresent(slot);
    }

    /** Returns the type of the value in a slot, without putting it together. */
    ValueType typeAt(int slot) {
        return root.moveCursorInPlace(slot, root.cursor)
                ? root.cursor.type()
                : root.typed instanceof RepeatedVector ? ValueType.ARRAY : ValueType.OBJECT;
    }

    /** Moves a cursor to the value in a slot, which is a Variant null if it is not present. */
    void rebuild(int slot, ValueCursor cursor) {
        if (!root.moveCursorInPlace(slot, cursor)) {
            asStored.encoder().clear();
            root.encode(slot, asStored);
            asStored.encoder().openCursor(cursor);
        }
    }

    /** Returns the value in a slot as Flink's VARIANT. It goes there straight from the columns. */
    BinaryVariant rebuildForFlink(int slot) {
        return canonical.canonicalize(keys, () -> root.encode(slot, canonical));
    }

    /** A {@link ShreddedNode} with its vectors for the current batch. */
    private final class Part {
        private final ShreddedNode node;
        private final @Nullable Scalars scalars;

        /** The position of a field's name among the sorted names. */
        private final int name;

        /** An object's fields sorted by name, or an array's element. */
        private final Part[] children;

        private final ValueCursor cursor = new ValueCursor(keys);
        private Vector typed = absent();
        private BytesVector encoded = absent();

        Part(ShreddedNode node, int name) {
            this.node = node;
            this.name = name;
            scalars = node.typed() instanceof Scalars column ? column : null;
            if (node.typed() instanceof Fields fields) {
                children = new TreeMap<>(fields.byName())
                        .entrySet().stream()
                                .map(field ->
                                        new Part(field.getValue(), Collections.binarySearch(names, field.getKey())))
                                .toArray(Part[]::new);
            } else if (node.typed() instanceof Elements elements) {
                children = new Part[] {new Part(elements.element(), -1)};
            } else {
                children = new Part[0];
            }
        }

        private static BytesVector absent() {
            BytesVector nulls = new BytesVector(0);
            nulls.setAllNull();
            return nulls;
        }

        void startBatch() {
            if (node.value() != null) {
                encoded = (BytesVector) node.value().values();
            }
            if (scalars != null) {
                typed = scalars.column().values();
            } else if (node.typed() instanceof Fields fields) {
                typed = fields.group().structure();
            } else if (node.typed() instanceof Elements elements) {
                typed = elements.list().structure();
            }
            for (Part child : children) {
                child.startBatch();
            }
        }

        boolean isPresent(int slot) {
            return !typed.isNull(slot) || !encoded.isNull(slot);
        }

        /** Returns false for a shredded object or array, which has to be encoded. */
        boolean moveCursorInPlace(int slot, ValueCursor into) {
            if (typed.isNull(slot)) {
                if (encoded.isNull(slot)) {
                    into.set(ValueType.NULL, 0);
                } else {
                    BatchCursor.decode(encoded, slot, into);
                }
                return true;
            } else if (!encoded.isNull(slot) && !(node.typed() instanceof Fields)) {
                throw conflict();
            } else if (scalars != null) {
                scalars.moveCursor((ValueVector) typed, slot, into);
                return true;
            }
            return false;
        }

        void encode(int slot, ValueWriter writer) {
            if (moveCursorInPlace(slot, cursor)) {
                writer.add(cursor);
            } else if (typed instanceof RepeatedVector list) {
                int mark = writer.encoder().begin();
                for (int at = list.start(slot); at < list.end(slot); at++) {
                    writer.encoder().element();
                    children[0].encode(at, writer);
                }
                writer.encoder().endArray(mark);
            } else {
                encodeObject(slot, writer);
            }
        }

        /**
         * Merges the shredded fields with the encoded ones. If a field is in both, the shredded one wins, as it does in
         * a projection.
         */
        private void encodeObject(int slot, ValueWriter writer) {
            int mark = writer.encoder().begin();
            int next = 0;
            if (!encoded.isNull(slot)) {
                BatchCursor.decode(encoded, slot, cursor);
                if (cursor.type() != ValueType.OBJECT) {
                    throw conflict();
                }
                for (EntryCursor unshredded = cursor.entries(); unshredded.next(); ) {
                    int side = 1;
                    while (side > 0 && next < children.length) {
                        side = keys.compare(unshredded.keyId(), keyIds.utf8(children[next].name));
                        if (side >= 0) {
                            children[next++].encodeField(slot, writer);
                        }
                    }
                    if (side != 0) {
                        writer.storedField(unshredded.keyId());
                        writer.add(unshredded.value());
                    }
                }
            }
            while (next < children.length) {
                children[next++].encodeField(slot, writer);
            }
            writer.encoder().endObject(mark);
        }

        private void encodeField(int slot, ValueWriter writer) {
            if (scalars != null && !typed.isNull(slot) && encoded.isNull(slot)) {
                // This is the usual case. It avoids the recursion, which the JIT compiler would not inline.
                writer.namedField(name);
                scalars.moveCursor((ValueVector) typed, slot, cursor);
                writer.add(cursor);
            } else if (isPresent(slot)) {
                writer.namedField(name);
                encode(slot, writer);
            }
        }

        private static FormatException conflict() {
            return new FormatException("its `value` and its `typed_value` conflict");
        }
    }
}
