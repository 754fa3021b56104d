package dev.composite.operators.codec;

import dev.composite.packed.Packer;
import dev.composite.packed.Unpacker;
import java.math.BigDecimal;

/**
 * Numbers as a few bytes that sort as they do: a sign, an exponent, and two digits a byte. No
 * number is the start of another, so the bytes of a negative one are simply inverted.
 */
final class OrderedNumbers {
  private static final int NEGATIVE = 1;
  private static final int ZERO = 2;
  private static final int POSITIVE = 3;

  /** A first byte that no number has, and that sorts after them all. */
  static final int AFTER_ALL = 4;

  /** An exponent is one byte, between these two. Beyond them it follows in full. */
  private static final int TINY = 0;

  private static final int HUGE = 255;
  private static final int EXPONENT_BIAS = 128;

  private OrderedNumbers() {}

  /** The number must have no trailing zeros. */
  static void write(BigDecimal number, Packer packer) {
    if (number.signum() == 0) {
      packer.writeByte(ZERO);
      return;
    }
    packer.writeByte(number.signum() < 0 ? NEGATIVE : POSITIVE);
    int start = packer.size();
    writeExponent(number.precision() - number.scale(), packer);
    String digits = number.abs().scaleByPowerOfTen(number.scale()).toPlainString();
    for (int index = 0; index < digits.length(); index += 2) {
      int pair = 10 * digit(digits, index) + digit(digits, index + 1);
      boolean continues = index + 2 < digits.length();
      packer.writeByte(2 * pair + (continues ? 1 : 0));
    }
    if (number.signum() < 0) {
      packer.invertFrom(start);
    }
  }

  static BigDecimal read(Unpacker unpacker) {
    int sign = unpacker.readByte();
    if (sign == ZERO) {
      return BigDecimal.ZERO;
    }
    int inversion = sign == NEGATIVE ? 0xFF : 0;
    int exponent = readExponent(unpacker, inversion);
    StringBuilder digits = new StringBuilder(sign == NEGATIVE ? "-0." : "0.");
    for (boolean continues = true; continues; ) {
      int next = unpacker.readByte() ^ inversion;
      int pair = next / 2;
      digits.append(pair / 10).append(pair % 10);
      continues = next % 2 == 1;
    }
    return new BigDecimal(digits.toString()).scaleByPowerOfTen(exponent);
  }

  private static int digit(String digits, int index) {
    return index < digits.length() ? digits.charAt(index) - '0' : 0;
  }

  private static void writeExponent(int exponent, Packer packer) {
    int head = Math.max(TINY, Math.min(HUGE, exponent + EXPONENT_BIAS));
    packer.writeByte(head);
    if (head == TINY || head == HUGE) {
      packer.writeOrderedInt(exponent);
    }
  }

  private static int readExponent(Unpacker unpacker, int inversion) {
    int head = unpacker.readByte() ^ inversion;
    if (head != TINY && head != HUGE) {
      return head - EXPONENT_BIAS;
    }
    int ordered = unpacker.readOrderedInt();
    return inversion == 0 ? ordered : ~ordered;
  }
}
