package io.flinkdelta.delta.actions;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.types.TypeKind;
import java.util.Objects;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Says where a file's deleted row indexes are stored.
 *
 * @param storageType {@code i} for inline, {@code u} for a file in the table, {@code p} for a file
 *     at an absolute path
 */
@Internal
public record DeletionVector(
        String storageType, String pathOrInlineDv, @Nullable Integer offset, int sizeInBytes, long cardinality) {
    /** Returns null for an empty descriptor, which some checkpoint writers put for "none". */
    public static @Nullable DeletionVector of(
            String storageType, String pathOrInlineDv, @Nullable Long offset, long sizeInBytes, long cardinality) {
        if (storageType.isEmpty() && pathOrInlineDv.isEmpty() && cardinality <= 0) {
            return null;
        }
        if (sizeInBytes < 0
                || cardinality < 0
                || !TypeKind.INTEGER.fits(sizeInBytes)
                || (offset != null && (offset < 0 || !TypeKind.INTEGER.fits(offset)))) {
            throw new FormatException("a deletion vector has no valid offset, size or cardinality");
        }
        return new DeletionVector(
                storageType, pathOrInlineDv, offset == null ? null : offset.intValue(), (int) sizeInBytes, cardinality);
    }

    /** The protocol's {@code uniqueId}. Together with the path, it identifies a logical file. */
    public String uniqueId() {
        return storageType + pathOrInlineDv + (offset == null ? "" : "@" + offset);
    }

    /** Whether two descriptors, or their absence, name the same vector. */
    public static boolean isSame(@Nullable DeletionVector one, @Nullable DeletionVector other) {
        return Objects.equals(one == null ? null : one.uniqueId(), other == null ? null : other.uniqueId());
    }
}
