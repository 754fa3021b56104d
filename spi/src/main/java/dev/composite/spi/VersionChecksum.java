package dev.composite.spi;

/**
 * Almost surely equal for two sets of rows only if their versions are.
 *
 * @param rows how many are not removed
 * @param versions the sum of their versions, each taken by the modulus
 */
public record VersionChecksum(long rows, long versions) {
  /** No database's integers overflow on a sum of such remainders. */
  public static final long MODULUS = 1_000_000_007;
}
