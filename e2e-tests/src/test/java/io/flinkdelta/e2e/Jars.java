package io.flinkdelta.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/** Packs a test's class as a user's jar. */
final class Jars {
    private Jars() {}

    static Path of(Class<?> type, Path folder) throws IOException {
        Path jar = folder.resolve("job.jar");
        String entry = type.getName().replace('.', '/') + ".class";
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry(entry));
            Files.copy(Path.of("target/test-classes", entry), out);
        }
        return jar;
    }
}
