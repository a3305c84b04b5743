package io.flinkdelta.e2e;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Packs a test's classes as a user's jar. */
final class Jars {
    static final String FACTORIES = "META-INF/services/org.apache.flink.table.factories.Factory";

    private Jars() {}

    static Path of(Class<?> type, Path folder) throws IOException {
        return of(type, folder, Map.of());
    }

    /** Returns the jar that the test has loaded a class from. */
    static Path holding(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    /** A class with its nested ones, and some more entries. */
    static Path of(Class<?> type, Path folder, Map<String, byte[]> more) throws IOException {
        Map<String, byte[]> entries = new TreeMap<>(more);
        for (Class<?> member : type.getNestMembers()) {
            String name = member.getName().replace('.', '/') + ".class";
            entries.put(name, Files.readAllBytes(Path.of("target/test-classes", name)));
        }
        Path jar = folder.resolve(type.getSimpleName() + ".jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                out.putNextEntry(new JarEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        return jar;
    }

    /** A jar's files, by their names. */
    static Map<String, byte[]> entries(Path jar) throws IOException {
        Map<String, byte[]> entries = new TreeMap<>();
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry :
                    zip.stream().filter(entry -> !entry.isDirectory()).toList()) {
                entries.put(entry.getName(), zip.getInputStream(entry).readAllBytes());
            }
        }
        return entries;
    }
}
