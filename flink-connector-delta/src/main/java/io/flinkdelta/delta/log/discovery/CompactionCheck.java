package io.flinkdelta.delta.log.discovery;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.delta.actions.Action;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.actions.Metadata;
import io.flinkdelta.delta.actions.Protocol;
import io.flinkdelta.delta.actions.RemoveFile;
import io.flinkdelta.delta.log.parse.ActionKind;
import io.flinkdelta.delta.log.parse.ActionReader;
import io.flinkdelta.delta.log.parse.FileHashSet;
import io.flinkdelta.delta.log.parse.FileHasher;
import io.flinkdelta.delta.log.parse.LogFile;
import java.io.IOException;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a log compaction once before a replay relies on it. If it failed in the middle of the replay, with files
 * already returned, it would be too late to switch to the commits.
 */
final class CompactionCheck {
    private static final Logger LOG = LoggerFactory.getLogger(CompactionCheck.class);

    private CompactionCheck() {}

    static boolean isValid(LogFile compaction) {
        try (ActionReader actions = compaction.open(EnumSet.allOf(ActionKind.class))) {
            // Some writers just concatenate the commits, and then nothing shows which action is the newest.
            FileHasher hasher = new FileHasher(compaction.table());
            FileHashSet addedPaths = new FileHashSet();
            FileHashSet files = new FileHashSet();
            Set<Class<?>> singletons = new HashSet<>();
            for (Action action = actions.next(); action != null; action = actions.next()) {
                boolean isFirstOfItsKind = true;
                if (action instanceof AddFile add) {
                    FileHashSet.Hash path = hasher.ofPath(add.path());
                    isFirstOfItsKind = addedPaths.add(path) && files.add(hasher.ofFile(path, add.deletionVector()));
                } else if (action instanceof RemoveFile remove) {
                    isFirstOfItsKind = files.add(hasher.ofFile(hasher.ofPath(remove.path()), remove.deletionVector()));
                } else if (action instanceof Metadata || action instanceof Protocol) {
                    isFirstOfItsKind = singletons.add(action.getClass());
                }
                if (!isFirstOfItsKind) {
                    throw compaction.classify(new FormatException("its actions are not reconciled"));
                }
            }
            return true;
        } catch (IOException | DeltaReadException | IllegalArgumentException e) {
            LOG.warn("Reading the commits instead of a log compaction. {}", e.getMessage());
            return false;
        }
    }
}
