package io.flinkdelta.log;

import io.flinkdelta.model.Action;
import io.flinkdelta.model.AddFile;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.model.Metadata;
import io.flinkdelta.model.Protocol;
import io.flinkdelta.model.RemoveFile;
import java.io.IOException;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a log compaction once before it is relied on: in the middle of a replay, with files already
 * handed out, it would be too late to turn to the commits.
 */
final class CompactionCheck {
    private static final Logger LOG = LoggerFactory.getLogger(CompactionCheck.class);

    private CompactionCheck() {}

    static boolean isSound(LogFile compaction) {
        try (ActionReader actions = compaction.open(EnumSet.allOf(ActionKind.class))) {
            // Some writers only string the commits together, and then nothing says which action is the newest.
            FileKeys keys = new FileKeys(compaction.table());
            KeySet addedPaths = new KeySet();
            KeySet files = new KeySet();
            Set<Class<?>> singletons = new HashSet<>();
            for (Action action = actions.next(); action != null; action = actions.next()) {
                boolean isFirstOfItsKind = true;
                if (action instanceof AddFile add) {
                    KeySet.Hash path = keys.ofPath(add.path());
                    isFirstOfItsKind = addedPaths.add(path) && files.add(keys.ofFile(path, add.deletionVector()));
                } else if (action instanceof RemoveFile remove) {
                    isFirstOfItsKind = files.add(keys.ofFile(keys.ofPath(remove.path()), remove.deletionVector()));
                } else if (action instanceof Metadata || action instanceof Protocol) {
                    isFirstOfItsKind = singletons.add(action.getClass());
                }
                if (!isFirstOfItsKind) {
                    throw compaction.explain(new FormatException("its actions are not reconciled"));
                }
            }
            return true;
        } catch (IOException | DeltaReadException | IllegalArgumentException e) {
            LOG.warn("Reading the commits instead of a log compaction. {}", e.getMessage());
            return false;
        }
    }
}
