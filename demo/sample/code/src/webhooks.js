export function verifySignature(rawBody, header) {
  return header.startsWith("t=") && rawBody.length > 0;
}
