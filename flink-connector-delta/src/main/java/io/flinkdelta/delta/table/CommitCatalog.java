package io.flinkdelta.delta.table;

import io.flinkdelta.common.io.FileInfo;
import java.io.IOException;
import java.io.Serializable;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The catalog that manages one table, and so decides which of its commits exist. Any thread may call it. */
@Internal
public interface CommitCatalog extends Serializable {
    /**
     * One answer of the catalog.
     *
     * @param newestVersion null if the catalog tracks no version of the table, so that the log's folder decides
     * @param staged the ratified commits that may not be published yet. Names are relative to {@code _delta_log}
     */
    record RatifiedCommits(@Nullable Long newestVersion, Map<Long, FileInfo> staged) {
        public RatifiedCommits {
            staged = Map.copyOf(staged);
        }

        boolean excludes(long version) {
            return newestVersion != null && version > newestVersion;
        }
    }

    /** Asks the catalog. Fails if it no longer has this table. */
    RatifiedCommits ratifiedCommits() throws IOException;
}
