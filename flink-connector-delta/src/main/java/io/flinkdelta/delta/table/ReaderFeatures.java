package io.flinkdelta.delta.table;

import io.flinkdelta.delta.actions.Protocol;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The reader versions and table features that this connector supports. */
@Internal
public final class ReaderFeatures {
    private static final int MAX_READER_VERSION = 3;

    /** Each feature is also supported under its {@code -preview} name. */
    private static final Set<String> SUPPORTED = Set.of(
            "columnMapping",
            "deletionVectors",
            "rowTracking",
            "timestampNtz",
            "typeWidening",
            "v2Checkpoint",
            "vacuumProtocolCheck",
            "variantShredding",
            "variantType");

    private static final Set<String> CATALOG_MANAGED = Set.of("catalogManaged", "catalogOwned");

    private ReaderFeatures() {}

    /** Fails unless the version can be read. */
    public static void check(DeltaTable table, long version, Protocol protocol) {
        String problem = problem(protocol, table.commits().isCatalogManaged());
        if (problem != null) {
            throw table.error("Version " + version + " " + problem);
        }
    }

    private static @Nullable String problem(Protocol protocol, boolean hasCatalog) {
        if (protocol.minReaderVersion() > MAX_READER_VERSION) {
            return "needs reader version %d, and this connector supports up to %d. Upgrade the connector."
                    .formatted(protocol.minReaderVersion(), MAX_READER_VERSION);
        }
        List<String> unknown = new ArrayList<>();
        for (String feature : protocol.readerFeatures()) {
            String finalName = feature.replaceFirst("-preview$", "");
            boolean needsCatalog = CATALOG_MANAGED.contains(finalName);
            if (needsCatalog && !hasCatalog) {
                return ("is managed by a catalog (reader feature %s), so its newest commits may not be in the"
                                + " log. It cannot be read by path: name it through its catalog, with 'metastore' = 'unity'."
                                + " If this job did, submit it again, since the table has become managed.")
                        .formatted(feature);
            } else if (!needsCatalog && !SUPPORTED.contains(finalName)) {
                unknown.add(feature);
            }
        }
        return unknown.isEmpty()
                ? null
                : ("needs reader features that this connector does not support: %s. Upgrade the"
                                + " connector, or drop them from the table.")
                        .formatted(String.join(", ", unknown));
    }
}
