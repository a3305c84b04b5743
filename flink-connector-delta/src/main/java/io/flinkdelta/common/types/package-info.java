/** Column types and typed constants, which every layer shares. */
package io.flinkdelta.common.types;
