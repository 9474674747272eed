export function toCents(amount) {
  return Math.round(amount * 100);
}
