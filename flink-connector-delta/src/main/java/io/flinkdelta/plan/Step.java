package io.flinkdelta.plan;

import io.flinkdelta.log.TableIdentity;
import io.flinkdelta.model.DeltaReadException;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Files, and the position that includes them. The two must be adopted together.
 *
 * @param fates how many files had each
 * @param skippedCommits those that were passed over although they change rows
 * @param fault why the scan cannot go past the position, if it cannot
 */
@Internal
public record Step(
        List<Planned> files,
        Position position,
        TableIdentity identity,
        Map<Fate, Integer> fates,
        int skippedCommits,
        Outlook outlook,
        @Nullable DeltaReadException fault) {}
