package io.flinkdelta.delta.log.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flinkdelta.delta.actions.DeletionVector;
import io.flinkdelta.delta.log.parse.FileHashSet.Hash;
import io.flinkdelta.delta.table.DeltaTable;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Hashes the identity of a file in the log. Owned by one thread. */
@Internal
public final class FileHasher {
    private final DeltaTable table;
    private final MessageDigest sha256;

    public FileHasher(DeltaTable table) {
        this.table = table;
        try {
            sha256 = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }

    /** Hashes a path. All spellings of one path give the same hash. */
    public Hash ofPath(String logPath) {
        return hash(table.root().canonicalLogPath(logPath));
    }

    /** Hashes a logical file, which is a path together with its deletion vector. */
    public Hash ofFile(Hash path, @Nullable DeletionVector vector) {
        return vector == null ? path : hash(path.high() + "/" + path.low() + "\0" + vector.uniqueId());
    }

    private Hash hash(String text) {
        ByteBuffer digest = ByteBuffer.wrap(sha256.digest(text.getBytes(UTF_8)));
        return new Hash(digest.getLong(), digest.getLong());
    }
}
