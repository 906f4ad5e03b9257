// VS Code finds markup in strings that look plain. These keep a profile's or a build's words as they are.

/** A notification turns `[text](command:…)` into a link that runs a command. */
export function withoutLinks(message: string): string {
  return message.replaceAll("](", "]\u200B(");
}

/** A quick pick turns `$(name)` into an icon. */
export function withoutIcons(label: string): string {
  return label.replaceAll("$(", "\\$(");
}
