package io.flinkdelta.delta.scan.infer;

import io.flinkdelta.common.io.Prefetcher;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.log.replay.LiveFiles;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.format.variant.infer.ObservedType;
import io.flinkdelta.format.variant.infer.ViewTypeChooser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import net.openhft.hashing.LongHashFunction;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Infers a typed view of each Variant in a version's schema. The sample depends only on the version's files, so a
 * version always gets the same views.
 */
@Internal
public final class VariantViews {
    /** The sample has up to this many of the newest files, and as many from anywhere in the table. */
    private static final int FILES = 8;

    /** The files of the sample share these two limits. */
    private static final int ROWS = 8192;

    private static final int BYTES = 16 << 20;

    /** The schema's Variants, in the order of a walk through it. */
    private final List<VariantProjection> variants = new ArrayList<>();

    private VariantViews() {}

    /** Returns the version's schema, with the type of its view in the place of each Variant. */
    public static Struct infer(DeltaTable table, Snapshot snapshot) throws IOException {
        VariantViews views = new VariantViews();
        if (!(views.onlyVariants(snapshot.schema()) instanceof Struct wanted)) {
            return snapshot.schema();
        }
        List<AddFile> files = sample(table, snapshot);
        List<FileSample> samples = Prefetcher.FOR_DATA_FILES.invokeAll(
                files,
                file -> () -> new FileSample(wanted, views.variants)
                        .read(table, snapshot.version(), file, ROWS / files.size(), BYTES / files.size()));
        Iterator<ColumnType> types =
                views.variants.stream().map(variant -> view(variant, samples)).iterator();
        return (Struct) replaceVariants(snapshot.schema(), types);
    }

    /**
     * Returns the part of a type that leads to Variants, or null if it has none. The other half of a map is read as
     * void.
     */
    private @Nullable ColumnType onlyVariants(ColumnType type) {
        if (type.is(TypeKind.VARIANT)) {
            variants.add(new VariantProjection("", VariantPath.ROOT, type));
            return variants.get(variants.size() - 1);
        }
        List<Field> kept = new ArrayList<>();
        for (Field child : type.children()) {
            ColumnType part = onlyVariants(child.type());
            if (part != null || type instanceof MapOf) {
                kept.add(child.withType(part != null ? part : Primitive.of(TypeKind.VOID)));
            }
        }
        return kept.stream().allMatch(child -> child.type().is(TypeKind.VOID)) ? null : type.withChildren(kept);
    }

    private static ColumnType replaceVariants(ColumnType type, Iterator<ColumnType> views) {
        return type.is(TypeKind.VARIANT)
                ? views.next()
                : type.withChildren(type.children().stream()
                        .map(child -> child.withType(replaceVariants(child.type(), views)))
                        .toList());
    }

    /** A whole Variant that is declared STRING is JSON text, so one that holds only strings stays as it is. */
    private static ColumnType view(VariantProjection variant, List<FileSample> samples) {
        ObservedType all = new ObservedType();
        samples.forEach(sample -> all.add(sample.of(variant)));
        ColumnType view = ViewTypeChooser.LOSSLESS.choose(all);
        return view.is(TypeKind.STRING) ? variant.type() : view;
    }

    /** Looks at every file, because the log's order changes when a checkpoint is written. */
    private static List<AddFile> sample(DeltaTable table, Snapshot snapshot) throws IOException {
        NavigableSet<AddFile> newest = new TreeSet<>(
                Comparator.comparingLong(AddFile::modificationTime).reversed().thenComparing(AddFile::path));
        NavigableMap<Long, AddFile> byHash = new TreeMap<>();
        try (LiveFiles files = LiveFiles.of(table, snapshot, false, null)) {
            for (AddFile file = files.next(); file != null; file = files.next()) {
                newest.add(file);
                byHash.put(LongHashFunction.xx().hashChars(file.path()), file);
                if (newest.size() > FILES) {
                    newest.pollLast();
                }
                if (byHash.size() > FILES) {
                    byHash.pollLastEntry();
                }
            }
        }
        newest.addAll(byHash.values());
        return List.copyOf(newest);
    }
}
